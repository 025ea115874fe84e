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
pub struct SprintInsert {
    /// The id that the new story is to have. One with a letter, such as `2.3a`, renumbers nothing.
    id: String,
    title: String,
    /// Renumber stories on which work has begun, too.
    #[serde(default)]
    force: bool,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
    /// Show the change as a diff and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for SprintInsert {
    const NAME: &str = "sprint_insert";
    const DESCRIPTION: &str = "Add a story to the epics and the tracker, and renumber those that follow it in \
        every file and file name.";
    const EFFECT: Effect = Effect::Replaces;
    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        workspace.write(self.dry_run, |snapshot| {
            sprint::insert(snapshot, &place, &self.id, &self.title, self.force)
        })
    }
}
