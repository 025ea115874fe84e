use anyhow::Result;

use super::call::{Call, Command, Run};
use crate::method::v4::bundle;
use crate::method::v4::bundle::Request;
use crate::write::Outcome;

pub static COMMAND: Command = Command { name: "callsheet.bundle", run: Run::Writes(run) };

fn run(call: &Call) -> Result<Outcome> {
    let (names, output) = (&[call.path.to_string()], call.output.as_deref());
    let request = Request { folder: &call.folder, names, output, force: call.force };
    Ok(bundle::plan(call.snapshot, &request)?.outcome)
}
