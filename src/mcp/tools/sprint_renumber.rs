use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use super::places;
use crate::mcp::workspace::Workspace;
use crate::sprint;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SprintRenumber {
    /// An epic (`3`) or a story (`2.1`).
    from: String,
    /// An id that is free.
    to: String,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
    /// Show the change as a diff and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for SprintRenumber {
    const NAME: &str = "sprint_renumber";
    const DESCRIPTION: &str = "Give an epic or a story another id, in every file and file name.";
    const EFFECT: Effect = Effect::Replaces;
    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        workspace.write(self.dry_run, |snapshot| {
            sprint::renumber(snapshot, &place, &self.from, &self.to)
        })
    }
}
