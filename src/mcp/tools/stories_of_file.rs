use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::size;
use crate::mcp::workspace::Workspace;
use crate::sprint;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StoriesOfFile {
    /// A source file or a folder, from the project.
    path: String,
}

impl Call for StoriesOfFile {
    const NAME: &str = "stories_of_file";
    const DESCRIPTION: &str =
        "List the stories whose File List names a source file, to learn why it is as it is.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (folder, path) = (workspace.path(".")?, workspace.path(&self.path)?);
        let stories = sprint::stories_of_file(&workspace.snapshot, &folder, &path)?;
        let mut answer = json!({ "stories": stories });
        answer["omitted"] = size::page(&mut answer, "stories", 0).into();
        Ok(answer)
    }
}
