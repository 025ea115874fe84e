//! Markdown templates, of v4 and of v6.

use anyhow::Result;

use super::renderer::Renderer;
use super::yaml_text;
use crate::syntax::markdown::front_matter;

pub fn render(text: &str, is_v4: bool, renderer: &mut Renderer) -> Result<String> {
    renderer.is_v6 = !is_v4;
    let Some(matter) = front_matter(text) else { return renderer.text(text) };
    let body = renderer.text(&text[matter.span.end..])?;
    // These keys speak to whoever fills the template in. Any others are the document's.
    let is_direction = |key: &str| key == "defaultOutput" || (is_v4 && key.ends_with("Agent"));
    let kept = yaml_text::without_keys(&text[matter.body], is_direction);
    if kept.trim().is_empty() {
        return Ok(body);
    }
    let filled = yaml_text::fill(&kept, &renderer.values);
    Ok(format!("---\n{filled}---\n\n{}", body.trim_start_matches('\n')))
}
