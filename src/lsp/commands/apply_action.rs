//! A code action whose change the server must write itself.

use anyhow::{Context, Result, anyhow};
use tower_lsp_server::ls_types::Range;

use crate::commands::{Answer, Arguments, Call, take};
use crate::ide::choices;
use crate::lsp::workspace::Workspace;
use crate::write::Outcome;

/// The action is worked out again, since files may have changed while the menu was open.
pub fn run(workspace: &Workspace, call: &Call, mut arguments: Arguments) -> Result<Answer> {
    let range: Range = take(&mut arguments, "range")?.unwrap_or_default();
    let title: String = take(&mut arguments, "title")?.unwrap_or_default();
    call.write(|snapshot| {
        let span = workspace.span(&*snapshot.source(&call.at)?, range);
        let choice =
            choices::at(snapshot, &call.at, span).into_iter().find(|it| it.offer.title == title);
        let offer = choice.context("this action no longer applies")?.offer;
        let plan = offer.plan.map_err(|why| anyhow!(why))?;
        let elsewhere = plan.edits.keys().next().filter(|_| !plan.edits.contains_key(&call.at));
        let show = plan.creates.first().map(|file| &file.path).or(elsewhere).cloned();
        let name = show.as_ref().unwrap_or(&call.at).file_name().unwrap_or_default();
        Ok(Outcome { message: format!("Wrote {name}"), plan, show })
    })
}
