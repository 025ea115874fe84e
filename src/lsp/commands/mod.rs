//! `workspace/executeCommand`. The server writes files itself and then shows the result:
//! a file created through a workspace edit stays empty on disk in most editors.

pub mod apply_action;
pub mod assemble;
pub mod bundle;
mod call;
pub mod create_doc;
mod graph;
mod new;
mod resolve;
pub mod shard;
pub mod sprint;
mod sprint_status;
mod stories_of_file;
mod templates;
mod upgrade_check;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType};

pub use self::call::Command;
use self::call::{Call, Run};
use super::outbox::Outgoing;
use super::session::Session;
use crate::write;
use crate::write::{Bounds, Outcome};

static ALL: &[&Command] = &[
    &create_doc::COMMAND,
    &shard::COMMAND,
    &assemble::COMMAND,
    &bundle::COMMAND,
    &apply_action::COMMAND,
    &templates::COMMAND,
    &graph::COMMAND,
    &resolve::COMMAND,
    &new::COMMAND,
    &new::KINDS,
    &upgrade_check::COMMAND,
    &sprint_status::COMMAND,
    &sprint::SET,
    &sprint::START,
    &sprint::INSERT,
    &sprint::SPLIT,
    &sprint::SYNC,
    &stories_of_file::COMMAND,
];

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|command| command.name).collect()
}

pub fn execute(session: &mut Session, params: ExecuteCommandParams) -> Result<Value> {
    tracing::info!(params.command, "running a command");
    let result = run(session, &params.command, params.arguments.into_iter().next());
    // Most editors only log a failed request.
    if let Err(error) = &result
        && !session.workspace.client.shows_references
    {
        session.workspace.outbox.send(Outgoing::Message(MessageType::ERROR, format!("{error:#}")));
    }
    result
}

fn run(session: &mut Session, name: &str, argument: Option<Value>) -> Result<Value> {
    let command = ALL.iter().find(|command| command.name == name);
    let command = command.with_context(|| format!("there is no command {name}"))?;
    let call = Call::new(&session.workspace, command.name, argument.clone())?;
    match command.run {
        Run::Answers(answer) => answer(&call),
        Run::Writes(plan) => {
            let bounds = Bounds::new(&call.project).with(call.output);
            // The disk is read again even if the write fails, and what that outdates must be checked.
            session.disk_changes();
            let outcome = write::write(&mut session.workspace, &bounds, |workspace| {
                plan(&Call::new(workspace, command.name, argument.clone())?)
            })?;
            Ok(report(session, &bounds, outcome))
        }
    }
}

fn report(
    session: &mut Session,
    bounds: &Bounds,
    Outcome { plan, message, show }: Outcome,
) -> Value {
    let snapshot = &session.workspace.snapshot;
    let written = plan.creates.iter().map(|file| &file.path).chain(plan.edits.keys());
    let moved = plan.moves.iter().flat_map(|it| [&it.from, &it.to]);
    // New folders are news to the snapshot too, and the next request must not wait for the watcher.
    let changed: Vec<Utf8PathBuf> = (written.clone().chain(moved).chain(&plan.deletes))
        .flat_map(|path| path.ancestors().take_while(|it| !snapshot.is_folder(it)))
        .map(ToOwned::to_owned)
        .collect();
    session.disk_changes().replaced.extend(changed);

    let workspace = &session.workspace;
    workspace.outbox.send(Outgoing::Message(MessageType::INFO, message.clone()));
    if let Some(uri) = show.and_then(|path| workspace.uri(&path))
        && workspace.client.shows_documents
    {
        workspace.outbox.send(Outgoing::Show(uri));
    }
    let written: Vec<_> = written.map(|path| workspace.uri(path)).collect();
    let moved = plan.moves.iter();
    let moved =
        moved.map(|it| json!({ "from": workspace.uri(&it.from), "to": workspace.uri(&it.to) }));
    json!({
        "message": message,
        "project": workspace.uri(&bounds.project),
        "written": written,
        "moved": moved.collect::<Vec<_>>(),
        "deleted": plan.deletes.iter().map(|path| workspace.uri(path)).collect::<Vec<_>>(),
    })
}
