use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::places;
use super::size;
use crate::mcp::workspace::Workspace;
use crate::sprint;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SprintCoverage {
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
    /// How many requirements to skip, to read on after an answer that was cut short.
    #[serde(default)]
    offset: usize,
}

impl Call for SprintCoverage {
    const NAME: &str = "sprint_coverage";
    const DESCRIPTION: &str = "Trace each requirement to its epics and stories with their status, and list the \
        requirements that nothing covers.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        let mut answer = json!(*sprint::coverage(&workspace.snapshot, &place)?);
        answer["omitted"] = size::page(&mut answer, "requirements", self.offset).into();
        Ok(answer)
    }
}
