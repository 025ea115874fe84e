use anyhow::Result;
use serde_json::{Value, json};

use super::call::{Call, Command, Run};
use crate::method::create_doc;
use crate::method::create_doc::Template;

pub static COMMAND: Command = Command { name: "callsheet.templates", run: Run::Answers(run) };

fn run(call: &Call) -> Result<Value> {
    let describe = |Template { name, summary, path }| {
        let uri = path.and_then(|path| call.workspace.uri(&path));
        json!({ "name": name, "summary": summary, "uri": uri })
    };
    Ok(create_doc::templates(call.snapshot, &call.folder).into_iter().map(describe).collect())
}
