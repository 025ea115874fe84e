//! BMad v6: skills with their overrides, and the compiled agents and workflows before them.

mod fields;
mod finder;
mod path_forms;
mod prose;
mod steps;
mod tables;
mod toml_layers;

use self::finder::Finder;
use super::V6File;
use super::details::is_step_file;
use super::details::{Details, Variable};
use crate::project::{Facts, Need};
use crate::syntax::markdown::Markdown;
use crate::syntax::{Format, Parsers};

pub(super) fn read(kind: V6File, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
    let mut facts = match format {
        Format::Markdown => Facts::of_markdown(Markdown::skim(text), text),
        _ => Facts::parse(format, text),
    };
    if let Some(matter) = facts.markdown.front_matter {
        facts.data = Some(parsers.embedded_yaml(&text[matter.body], matter.body.start));
        facts.embedded = Some(matter.body);
    }
    let mut finder = Finder::new(kind, text, &facts);
    match format {
        Format::Csv => tables::extract(&mut finder),
        Format::Toml => toml_layers::extract(&mut finder),
        Format::Yaml => fields::extract(&mut finder),
        Format::Markdown | Format::Xml | Format::Text => {
            fields::extract(&mut finder);
            steps::extract(&mut finder);
            prose::extract(&mut finder);
        }
    }
    let Finder { mut references, symbols, details, .. } = finder;
    let ceiling = match kind {
        V6File::Material | V6File::Manifest => Need::Optional,
        V6File::Guide => Need::Likely,
        _ => Need::Required,
    };
    references.iter_mut().for_each(|reference| reference.need = reference.need.min(ceiling));
    (facts.references, facts.symbols) = (references, symbols);
    facts.details = Some(Box::new(details));
    let root = facts.root();
    let described =
        root.text_at(&["description"]).or(root.text_at(&["agent", "metadata", "title"]));
    let opening = facts.markdown.first_paragraph.map(|span| &text[span]);
    let summary = described.or(opening).unwrap_or_default().to_owned();
    facts.summarize(&summary);
    facts
}
