//! BMad v6: skills with their overrides, and the compiled agents and workflows before them.

mod fields;
mod finder;
mod path_forms;
mod prose;
mod steps;
mod tables;
mod toml_layers;

use rustc_hash::FxHashMap;

use self::finder::Finder;
use super::V6File;
use crate::project::{Facts, Need};
use crate::syntax::csv::Table;
use crate::syntax::markdown::Markdown;
use crate::syntax::{Format, Parsers, Span, tags};

/// One step down a TOML tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    /// A table in an array, with its `code` or `id`.
    Item(Option<String>),
}

impl Step {
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Item(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Span,
    pub value: Span,
}

#[derive(Debug, Default)]
pub struct Details {
    pub variables: FxHashMap<String, Variable>,
    /// Steps, anchors and prompts, by kind and name.
    pub locals: FxHashMap<(&'static str, String), Span>,
    pub has_steps: bool,
    pub tag_problems: Vec<tags::Problem>,
    pub table: Option<Table>,
}

pub fn details(facts: &Facts) -> Option<&Details> {
    facts.details()
}

pub fn is_step_file(name: &str) -> bool {
    let numbered = |rest: &str| rest.bytes().take(4).any(|byte| byte.is_ascii_digit());
    name.ends_with(".md") && name.strip_prefix("step-").is_some_and(numbered)
}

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
        V6File::Material | V6File::Manifest | V6File::Package => Need::Optional,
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
