//! BMad v4: agents, teams, workflows, templates and the prose between them.

mod agent;
mod fields;
mod prose;

use super::{Folder, V4File};
use crate::bmad::common::template;
use crate::project::{Facts, Need, Reference};
use crate::syntax::{Format, Parsers, Span};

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

pub(super) fn read(kind: V4File, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
    let mut facts = Facts::parse(format, text);
    match format {
        Format::Markdown if kind == V4File::In(Folder::Agents) => {
            agent::extract(text, parsers, &mut facts)
        }
        Format::Markdown => template::summarize_prose(text, &mut facts),
        Format::Yaml => {
            fields::extract(kind, text, &mut facts);
            template::summarize_data(&mut facts);
        }
        _ => return facts,
    }
    template::read_markup(format, text, parsers, &mut facts);
    prose::extract(kind, text, &mut facts);
    facts
}

fn reference(span: Span, target: Target, need: Need) -> Reference {
    Reference::new(span, target, need)
}
