use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Command, Run};
use crate::ide::file_uri::path_of;
use crate::method::upgrade;
use crate::project::paths;

pub static COMMAND: Command = Command { name: "callsheet.upgradeCheck", run: Run::Answers(run) };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    /// The next release's folder, as a URI or a path from the project.
    new: Option<String>,
}

fn run(call: &Call) -> Result<Value> {
    let Options { new } = call.options()?;
    let next = new.map(|it| path_of(&it).unwrap_or_else(|| paths::join(&call.project, it)));
    // The installer sees only what is saved, and a release is nothing to keep or to watch.
    let forecast = upgrade::forecast(&call.snapshot.afresh(), &call.project, next.as_deref())?;
    let mut answer = json!(forecast);
    answer["text"] = forecast.to_string().into();
    Ok(answer)
}
