use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use super::places;
use crate::mcp::workspace::Workspace;
use crate::sprint;
use crate::sprint::Side;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SprintSync {
    /// Also settle statuses that disagree, in favour of this side.
    #[serde(default)]
    #[schemars(with = "Side")]
    from: Option<Side>,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
    /// Show the change as a diff and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for SprintSync {
    const NAME: &str = "sprint_sync";
    const DESCRIPTION: &str =
        "Create the sprint tracker, or bring it in line with the epics and story files.";
    const EFFECT: Effect = Effect::Replaces;
    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        workspace.write(self.dry_run, |snapshot| sprint::sync(snapshot, &place, self.from))
    }
}
