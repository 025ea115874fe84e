use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::size;
use crate::mcp::workspace::Workspace;
use crate::method::upgrade;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpgradeCheck {
    /// A folder in the project with the next release, such as `node_modules/bmad-method`.
    new: Option<String>,
    /// How many items to skip, to read on after an answer that has `omitted` some.
    #[serde(default)]
    offset: usize,
}

impl Call for UpgradeCheck {
    const NAME: &str = "upgrade_check";
    const DESCRIPTION: &str = "List the edits, files and overrides that upgrading BMad would lose or break, the gravest first.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (project, next) = (workspace.path(".")?, workspace.optional(self.new)?);
        let mut answer = json!(upgrade::forecast(&workspace.snapshot, &project, next.as_deref())?);
        answer["omitted"] = size::page(&mut answer, "items", self.offset).into();
        Ok(answer)
    }
}
