use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use tower_lsp_server::ls_types::Range;

use super::call::{Call, Command, Run};
use crate::ide::choices;
use crate::write::Outcome;

pub static COMMAND: Command = Command { name: "callsheet.applyAction", run: Run::Writes(run) };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    range: Range,
    title: String,
}

/// The action is worked out afresh, since files may have changed while the menu was open.
fn run(call: &Call) -> Result<Outcome> {
    let Options { range, title } = call.options()?;
    let span = call.workspace.span(&*call.snapshot.source(&call.path)?, range);
    let mut choices = choices::at(call.snapshot, &call.path, span).into_iter();
    let choice = choices.find(|it| it.offer.title == title);
    let plan =
        choice.context("this action no longer applies")?.offer.plan.map_err(|why| anyhow!(why))?;
    let show = plan.creates.first().map(|file| file.path.clone());
    let name = show.as_ref().unwrap_or(&call.path).file_name().unwrap_or_default();
    Ok(Outcome { message: format!("Wrote {name}"), plan, show })
}
