use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::places::{Named, describe};
use super::{Answer, Call, Command};
use crate::ide::navigation;
use crate::project::{Document, Location, Snapshot};

/// List every place that refers to a resource, a file or a symbol.
///
/// Use it before removing one.
#[derive(Deserialize, JsonSchema)]
pub struct FindReferences {
    #[serde(flatten)]
    what: Named,
}

impl Command for FindReferences {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let snapshot = &*call.snapshot;
        let found = match self.what.cursor(call)? {
            Some((document, cursor)) => navigation::references(snapshot, &document, cursor, false),
            None => (self.what.targets(call)?.iter())
                .flat_map(|(document, target)| uses(snapshot, document, target))
                .collect(),
        };
        let references: Vec<_> = found.iter().map(|it| describe(call, it)).collect();
        Ok(Answer::of(json!({ "references": references, "total": found.len() })))
    }
}

fn uses(snapshot: &Snapshot, document: &Document, target: &Location) -> Vec<Location> {
    let Some(span) = target.span else { return navigation::references_to_file(snapshot, document) };
    let mut uses = navigation::references(snapshot, document, span.start, false);
    uses.retain(|it| it != target);
    uses
}
