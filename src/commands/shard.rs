use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Call, Command, Effect};
use crate::documents::shard;

/// Split a document at its level-2 headings, with an index.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Shard {
    /// The Markdown document, which stays as it is.
    #[arg(value_name = "FILE")]
    path: String,
    /// The folder for the shards; by default the configured one, else x/ for x.md.
    #[arg(value_name = "DIR")]
    output: Option<String>,
    /// Overwrite shards that were edited.
    #[arg(long)]
    #[serde(default)]
    force: bool,
}

impl Command for Shard {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        let (file, folder) = (call.subject(&self.path)?, call.output(self.output.as_deref())?);
        call.write(|snapshot| shard::plan(snapshot, &file, folder.as_deref(), self.force))
    }
}

/// Join a folder of shards into one document.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Assemble {
    /// The folder of index.md and the shards, or the document that was split.
    #[arg(value_name = "DIR")]
    path: String,
    /// The document to write. Without it, the answer is the text.
    #[arg(value_name = "FILE")]
    output: Option<String>,
    /// Overwrite the document if it exists.
    #[arg(long)]
    #[serde(default)]
    force: bool,
}

impl Command for Assemble {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        let folder = call.subject(&self.path)?;
        // Outside any project, the document lies beside the folder that the editor is in.
        if call.is_in_editor()
            && call.snapshot.project_of(&call.folder).is_none()
            && call.folder.join("index.md").is_file()
        {
            call.enter(&Vec::from_iter(call.folder.parent().map(Into::into)));
        }
        let file = call.output(self.output.as_deref())?;
        // An editor has nowhere to print, so there the text goes back to its document.
        if file.is_some() || call.is_in_editor() {
            return call.write(|snapshot| {
                shard::assemble_plan(snapshot, &folder, file.as_deref(), self.force)
            });
        }
        let assembled = shard::assemble(&call.snapshot, &folder)?;
        let answer = Answer::of(json!({ "text": assembled.text, "warning": assembled.warning() }));
        assembled.warning().into_iter().for_each(|warning| call.note(warning));
        Ok(Answer { encoding: assembled.encoding, ..answer.with_text(assembled.text) })
    }
}
