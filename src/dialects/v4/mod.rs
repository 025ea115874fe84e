//! BMad v4: agents, teams, workflows, templates and the prose between them.

mod agent;
mod fields;
pub mod keys;
mod prose;

use super::{Facts, Format, Need, Reference};
use crate::syntax::data::{Entry, Value};
use crate::syntax::{Parsers, Span};

/// A file's kind comes from the folder it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    In(Folder),
    CoreConfig,
    /// A guide or a pack's `config.yaml`.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Folder {
    Tasks,
    Templates,
    Checklists,
    Data,
    Utils,
    Workflows,
    Agents,
    Teams,
}

impl Folder {
    pub const ALL: [Self; 8] = [
        Self::Tasks,
        Self::Templates,
        Self::Checklists,
        Self::Data,
        Self::Utils,
        Self::Workflows,
        Self::Agents,
        Self::Teams,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|folder| folder.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What one of its files is called.
    pub fn noun(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Tasks => ("tasks", "task"),
            Self::Templates => ("templates", "template"),
            Self::Checklists => ("checklists", "checklist"),
            Self::Data => ("data", "data file"),
            Self::Utils => ("utils", "util"),
            Self::Workflows => ("workflows", "workflow"),
            Self::Agents => ("agents", "agent"),
            Self::Teams => ("agent-teams", "team"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An entry under an agent's `dependencies`.
    Dependency(Folder),
    /// An entry under a key of `dependencies` that names a folder of the project's own.
    CustomDependency,
    /// A path from the project in `core-config.yaml`.
    ProjectPath,
    /// A name in a YAML field, or after `tasks#` and its kin.
    Name(Folder),
    /// A workflow step's `uses`: a template, a checklist or a task.
    Uses,
    /// A path from the file's own root: after `{root}/`, or starting with a folder's name.
    RootPath,
    /// A path after `.bmad-core/`.
    CorePath,
    /// A path after a pack's dot-folder.
    PackPath,
    /// A word in prose that may name a resource.
    Mention,
    /// A Markdown link.
    Link,
    /// The `id` of an agent or a workflow.
    OwnName,
}

pub(super) fn extract(
    kind: Kind,
    format: Format,
    text: &str,
    parsers: &mut Parsers,
    facts: &mut Facts,
) {
    let mut regions = facts.fences.bodies();
    match format {
        Format::Markdown if kind == Kind::In(Folder::Agents) => {
            agent::extract(text, parsers, facts)
        }
        Format::Markdown => prose::summarize(text, facts),
        Format::Yaml => {
            fields::extract(kind, text, facts);
            regions = scalars(facts);
        }
        _ => return,
    }
    facts.markup = parsers.markup(text, &regions);
    if format == Format::Yaml {
        // Brackets outside strings are YAML's own, and its parser has judged them.
        let is_sound = facts.sound_root().is_some();
        let in_string = |span: Span| Span::find(&regions, span.start).is_some();
        facts.markup.problems.retain(|problem| is_sound && in_string(problem.span));
    }
    prose::extract(kind, text, facts);
}

fn scalars(facts: &Facts) -> Vec<Span> {
    let mut spans = Vec::new();
    facts.root().walk(&mut |_, node| {
        if matches!(node.value, Value::Scalar(..)) {
            spans.push(node.span);
        }
        // Prose with a colon in it parses as a key and a value, but reads as one string.
        let is_prose = |entry: &&Entry| entry.name().contains(' ') && entry.value.text().is_some();
        let prose = node.entries().iter().filter(is_prose);
        spans.extend(
            prose.map(|it| Span::new(it.key.span.start, it.value.span.end.max(it.key.span.end))),
        );
    });
    spans.sort_unstable();
    spans.dedup_by(|inner, outer| inner.start < outer.end);
    spans
}

fn reference(span: Span, target: Target, need: Need) -> Reference {
    Reference { span, target: super::Target::V4(target), need }
}
