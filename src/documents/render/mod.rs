//! Renders a template into the skeleton of a document: all that takes no judgement.

mod markdown;
mod pieces;
mod renderer;
mod sections;
#[cfg(test)]
mod tests;
mod values;
mod yaml_text;

use anyhow::{Result, bail};

pub use self::renderer::Renderer;
pub use self::sections::writes_yaml;
pub use self::values::{Values, slots};
use crate::project::{Facts, Source};
use crate::syntax::{Format, lines};

/// `has_markup` says whether the template uses `[[LLM: ]]`, and not HTML comments, for guidance.
pub fn render(
    source: &Source,
    format: Format,
    facts: &Facts,
    has_markup: bool,
    renderer: &mut Renderer,
) -> Result<String> {
    let written = &source.text;
    let text = match format {
        Format::Yaml => {
            let data = facts.data.as_ref();
            if let Some(error) = data.and_then(|tree| tree.error.as_ref()) {
                let line = source.lines().line_of(error.span.start) + 1;
                bail!("line {line} is not valid YAML: {}", error.message);
            }
            sections::render(written, facts.root(), renderer)?
        }
        _ => markdown::render(&written.replace("\r\n", "\n"), has_markup, renderer)?,
    };
    let text = text.replace("\r\n", "\n");
    Ok(format!("{}\n", text.trim_end().trim_start_matches('\n'))
        .replace('\n', lines::ending(written)))
}
