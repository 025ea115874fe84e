use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use crate::mcp::memlog;
use crate::mcp::workspace::Workspace;
use crate::method::v6::resolve_json;
use crate::write::Outcome;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppendMemlog {
    /// One short line to remember.
    text: String,
    /// The party's id. Leave it out for the default party.
    party: Option<String>,
    /// Such as `dynamic`, `moment`, `callback` or `outcome`.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// The member whose memory it is.
    by: Option<String>,
}

impl Call for AppendMemlog {
    const NAME: &str = "append_memlog";
    const DESCRIPTION: &str = "Add one entry to the memory of a v6 party whose memory is on.";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let entry = memlog::entry(&self.text, self.kind.as_deref(), self.by.as_deref())?;
        let path = resolve_json::party_memlog(
            &workspace.snapshot,
            &workspace.path(".")?,
            self.party.as_deref(),
        )?;
        let path = workspace.path(path.context("memory is off for this party")?.as_str())?;
        let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M").to_string();
        workspace.write(false, |snapshot| {
            let plan = memlog::append(snapshot, &path, &entry, &now)?;
            let message = format!("Appended to {}", workspace.relative(&path));
            Ok(Outcome { plan, message, show: None })
        })
    }
}
