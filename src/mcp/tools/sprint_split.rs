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
pub struct SprintSplit {
    id: String,
    /// The titles of the parts. The story takes the first; given only one, it keeps its own.
    titles: Vec<String>,
    /// Renumber stories on which work has begun, too.
    #[serde(default)]
    force: bool,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
    /// Show the change as a diff and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for SprintSplit {
    const NAME: &str = "sprint_split";
    const DESCRIPTION: &str = "Split a story into several, and renumber those that follow. The text stays with \
        the first part, for you to share out.";
    const EFFECT: Effect = Effect::Replaces;
    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        workspace.write(self.dry_run, |snapshot| {
            sprint::split(snapshot, &place, &self.id, &self.titles, self.force)
        })
    }
}
