use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::call::{Call, Command, Run};
use crate::method::scaffold;
use crate::write::Outcome;

pub static COMMAND: Command = Command { name: "callsheet.new", run: Run::Writes(run) };

pub static KINDS: Command = Command {
    name: "callsheet.newKinds",
    run: Run::Answers(|call| Ok(json!(scaffold::kinds(call.snapshot, &call.folder)))),
};

#[derive(Deserialize)]
struct Options {
    kind: String,
    name: String,
}

fn run(call: &Call) -> Result<Outcome> {
    let Options { kind, name } = call.options()?;
    scaffold::plan(call.snapshot, &call.folder, &kind, &name)
}
