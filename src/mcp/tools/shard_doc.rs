use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use crate::documents::shard;
use crate::mcp::workspace::Workspace;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShardDoc {
    /// The Markdown file to split. It stays.
    path: String,
    /// The folder for the shards. Leave it out for the configured one.
    output: Option<String>,
    /// Replace shards that were edited.
    #[serde(default)]
    force: bool,
    /// Describe the change and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for ShardDoc {
    const NAME: &str = "shard_doc";
    const DESCRIPTION: &str = "Split a document into one file per level-2 heading, with an index.";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (file, folder) = (workspace.existing(&self.path)?, workspace.optional(self.output)?);
        workspace.write(self.dry_run, |snapshot| {
            shard::plan(snapshot, &file, folder.as_deref(), self.force)
        })
    }
}
