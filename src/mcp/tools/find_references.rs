use std::num::NonZeroUsize;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::places::{cursor, describe, named};
use super::size;
use crate::ide::navigation;
use crate::mcp::workspace::Workspace;
use crate::project::{Document, Location, Snapshot};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindReferences {
    /// An agent, task, template, skill or other resource by name, or a story (`2.1`), an epic (`epic-2`) or a requirement (`FR12`) by id. Give this or `path`.
    name: Option<String>,
    /// A file. With `line` and `column`, whatever is named at that place in it.
    path: Option<String>,
    /// Counted from 1.
    line: Option<NonZeroUsize>,
    /// Counted from 1, in characters.
    column: Option<NonZeroUsize>,
    /// How many to skip, to read on after an answer that was cut short.
    #[serde(default)]
    offset: usize,
}

impl Call for FindReferences {
    const NAME: &str = "find_references";
    const DESCRIPTION: &str = "List every place that refers to a resource, a file or a symbol. Call \
        it before renaming or removing one.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let snapshot = &workspace.snapshot;
        let found = match cursor(workspace, self.path.as_deref(), self.line, self.column)? {
            Some((document, cursor)) => navigation::references(snapshot, &document, cursor, false),
            None => (named(workspace, self.name, self.path)?.iter())
                .flat_map(|(document, target)| uses(snapshot, document, target))
                .collect(),
        };
        let references: Vec<_> = found.iter().map(|it| describe(workspace, it)).collect();
        let mut answer = json!({ "references": references, "total": found.len() });
        answer["omitted"] = size::page(&mut answer, "references", self.offset).into();
        Ok(answer)
    }
}

fn uses(snapshot: &Snapshot, document: &Document, target: &Location) -> Vec<Location> {
    let Some(span) = target.span else { return navigation::references_to_file(snapshot, document) };
    let mut uses = navigation::references(snapshot, document, span.start, false);
    uses.retain(|it| it != target);
    uses
}
