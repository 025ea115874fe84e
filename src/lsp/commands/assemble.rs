use anyhow::Result;

use super::call::{Call, Command, Run};
use crate::documents::shard;
use crate::write::Outcome;

pub static COMMAND: Command = Command { name: "callsheet.assembleDoc", run: Run::Writes(run) };

fn run(call: &Call) -> Result<Outcome> {
    shard::assemble_plan(call.snapshot, &call.path, call.output.as_deref(), call.force)
}
