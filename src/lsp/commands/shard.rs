use anyhow::Result;

use super::call::{Call, Command, Run};
use crate::documents::shard;
use crate::write::Outcome;

pub static COMMAND: Command = Command { name: "callsheet.shardDoc", run: Run::Writes(run) };

fn run(call: &Call) -> Result<Outcome> {
    shard::plan(call.snapshot, &call.path, call.output.as_deref(), call.force)
}
