//! BMad v4: agents, teams, workflows, templates and the prose between them.

mod agent;
mod fields;
mod prose;

use super::{Folder, V4File};
use crate::documents::template;
use crate::project::Facts;
use crate::syntax::{Format, Parsers};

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
