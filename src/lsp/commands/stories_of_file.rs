use anyhow::Result;
use serde_json::{Value, json};

use super::call::{Call, Command, Run};
use crate::sprint;

pub static COMMAND: Command = Command { name: "callsheet.storiesOfFile", run: Run::Answers(run) };

fn run(call: &Call) -> Result<Value> {
    let stories = sprint::stories_of_file(call.snapshot, &call.folder, &call.path)?.into_iter();
    Ok(stories
        .map(|it| json!({ "id": it.id, "title": it.title, "uri": call.workspace.uri(&it.path) }))
        .collect())
}
