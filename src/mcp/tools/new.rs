use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use crate::mcp::workspace::Workspace;
use crate::method::scaffold;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct New {
    /// `agent`, `task` or `pack` for BMad v4; `agent`, `skill` or `module` for v6.
    kind: String,
    /// Lower-case words with hyphens, such as `release-notes`.
    name: String,
    /// Describe the change and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for New {
    const NAME: &str = "new";
    const DESCRIPTION: &str = "Write and register a small working agent, task, skill, pack or module, where a BMad upgrade will not remove it. To add it to a pack or a module, give that as `folder`.";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let folder = workspace.path(workspace.folder.as_str())?;
        workspace.write(self.dry_run, |snapshot| {
            scaffold::plan(snapshot, &folder, &self.kind, &self.name)
        })
    }
}
