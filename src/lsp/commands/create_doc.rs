use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use super::call::{Call, Command, Run};
use crate::commands::actions;
use crate::ide::file_uri::path_of;
use crate::method::create_doc::Request;
use crate::write::Outcome;

pub static COMMAND: Command = Command { name: "callsheet.createDoc", run: Run::Writes(run) };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    template: Option<String>,
    set: BTreeMap<String, String>,
    guidance: bool,
    /// The client can ask its user for the values that a file name lacks.
    ask: bool,
}

fn run(call: &Call) -> Result<Outcome> {
    let Options { template, set, guidance, ask } = call.options()?;
    let template = template.unwrap_or_else(|| call.path.to_string());
    let request = Request {
        template: path_of(&template).map_or(template, String::from),
        folder: call.folder.clone(),
        output: call.output.clone(),
        values: set.into_iter().collect(),
        guidance,
        force: call.force,
    };
    actions::create_doc(call.snapshot, request, ask)
}
