//! Markdown templates, with markup or plain.

use anyhow::Result;

use super::renderer::{Renderer, comment};
use super::yaml_text;
use crate::syntax::fences::{Fence, Fences};
use crate::syntax::lines;
use crate::syntax::markdown::{self, front_matter};

pub fn render(text: &str, has_markup: bool, renderer: &mut Renderer) -> Result<String> {
    renderer.is_plain = !has_markup;
    let fence = if has_markup { None } else { quoted_document(text) };
    let Some(fence) = fence else { return document(text, has_markup, renderer) };
    let mut rendered = document(&text[fence.body], has_markup, renderer)?;
    if renderer.guidance {
        let (before, after) =
            (&text[..fence.opener.start], &text[lines::line_at(text, fence.body.end).end..]);
        rendered =
            format!("{}\n\n{}", rendered.trim_end(), comment(&[before, after].concat(), false));
    }
    Ok(rendered)
}

/// Some plain templates are a guide, titled "PRD Template", with the document itself in a fence.
fn quoted_document(text: &str) -> Option<Fence> {
    markdown::headings(text).first().filter(|it| it.title.ends_with(" Template"))?;
    let has_title = |fence: &Fence| text[fence.body].lines().any(|line| line.starts_with("# "));
    let mut fences = Fences::find(text).closed.into_iter();
    fences.find(|fence| matches!(&text[fence.language], "markdown" | "md") && has_title(fence))
}

fn document(text: &str, has_markup: bool, renderer: &mut Renderer) -> Result<String> {
    let Some(matter) = front_matter(text) else { return renderer.text(text) };
    let body = renderer.text(&text[matter.span.end..])?;
    // These keys speak to whoever fills the template in. Any others are the document's.
    let is_direction = |key: &str| key == "defaultOutput" || (has_markup && key.ends_with("Agent"));
    let kept = yaml_text::without_keys(&text[matter.body], is_direction);
    if kept.trim().is_empty() {
        return Ok(body);
    }
    let filled = yaml_text::fill(&kept, &renderer.values);
    Ok(format!("---\n{filled}---\n\n{}", body.trim_start_matches('\n')))
}
