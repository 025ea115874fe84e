use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Command, Run};
use crate::method::v6::resolve_json;

pub static COMMAND: Command = Command { name: "callsheet.resolve", run: Run::Answers(run) };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    explain: bool,
    /// Answer with the name of the skill too.
    named: bool,
}

fn run(call: &Call) -> Result<Value> {
    let Options { explain, named } = call.options()?;
    let (skill, merged) = resolve_json::of_file(call.snapshot, &call.path, explain)?;
    Ok(if named { json!({ "skill": skill, "merged": merged }) } else { merged })
}
