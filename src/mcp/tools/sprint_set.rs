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
pub struct SprintSet {
    /// A story's id, such as `2.1`, or any key of the tracker.
    id: String,
    /// Such as `ready-for-dev`, `in-progress`, `review`, `done`, `blocked` or `cancelled`.
    status: String,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
    /// Show the change as a diff and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for SprintSet {
    const NAME: &str = "sprint_set";
    const DESCRIPTION: &str = "Set a story's status in the tracker and in its file together, and keep its epic's \
        status right. Use it in place of editing either by hand.";
    const EFFECT: Effect = Effect::Replaces;
    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        workspace
            .write(self.dry_run, |snapshot| sprint::set(snapshot, &place, &self.id, &self.status))
    }
}
