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
pub struct SprintStart {
    /// The story's id. Without it, the next story that has no file.
    id: Option<String>,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
    /// Show the change as a diff and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for SprintStart {
    const NAME: &str = "sprint_start";
    const DESCRIPTION: &str = "Write a story's file as a draft, from the project's template, with the title, \
        statement and criteria from the epics. It never overwrites a story.";
    const EFFECT: Effect = Effect::Replaces;
    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        workspace
            .write(self.dry_run, |snapshot| sprint::start(snapshot, &place, self.id.as_deref()))
    }
}
