use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::size;
use crate::documents::shard;
use crate::mcp::workspace::Workspace;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssembleDoc {
    /// The folder of shards.
    path: String,
    /// The file to write. Leave it out to get the text and write nothing.
    output: Option<String>,
    /// Replace the file if it exists.
    #[serde(default)]
    force: bool,
    /// Describe the change and write nothing.
    #[serde(default)]
    dry_run: bool,
    /// The `next_offset` of the last answer, to read on in a long text.
    #[serde(default)]
    offset: usize,
}

impl Call for AssembleDoc {
    const NAME: &str = "assemble_doc";
    const DESCRIPTION: &str = "Join a folder of shards into one document.";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (snapshot, folder) = (&workspace.snapshot, workspace.existing(&self.path)?);
        match workspace.optional(self.output)? {
            Some(file) => workspace.write(self.dry_run, |snapshot| {
                shard::assemble_plan(snapshot, &folder, Some(&file), self.force)
            }),
            None => {
                let assembled = shard::assemble(snapshot, &folder)?;
                page(&assembled, self.offset)
            }
        }
    }
}

/// The bare text only if that is all there is to say, so a part is never taken for the whole.
fn page(assembled: &shard::Assembled, offset: usize) -> Result<Value> {
    let rest =
        assembled.text.get(offset..).context("`offset` is not a `next_offset` of this text")?;
    let text = size::opening(rest);
    let mut answer = json!({ "text": text });
    let mut warnings = Vec::from_iter(assembled.warning());
    if text.len() < rest.len() {
        answer["next_offset"] = (offset + text.len()).into();
        warnings.push("The text goes on: call again with `offset`, or give `output`".to_owned());
    }
    if !warnings.is_empty() {
        answer["warning"] = warnings.join(". ").into();
    } else if offset == 0 {
        return Ok(text.into());
    }
    Ok(answer)
}
