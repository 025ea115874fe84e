//! Tells the editor what a command did.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::MessageType;

use crate::lsp::outbox::Outgoing;
use crate::lsp::session::Session;
use crate::lsp::workspace::Workspace;
use crate::project::{Move, Plan, paths};
use crate::write::{Leftover, Outcome};

/// A message of up to this many lines fits in a notification.
const SHORT: usize = 2;

pub fn written(
    session: &mut Session,
    project: &Utf8Path,
    outcome: Outcome,
    left: &[Leftover],
) -> Value {
    let (Outcome { plan, message, show }, snapshot) = (outcome, &session.workspace.snapshot);
    let written = plan.creates.iter().map(|file| &file.path).chain(plan.edits.keys());
    let moved = plan.moves.iter().flat_map(|it| [&it.from, &it.to]);
    // New folders are news to the snapshot too, and the next request must not wait for the watcher.
    let changed: Vec<Utf8PathBuf> = (written.clone().chain(moved).chain(&plan.deletes))
        .flat_map(|path| {
            path.ancestors().take_while(move |it| it == path || !snapshot.is_folder(it))
        })
        .map(ToOwned::to_owned)
        .collect();
    session.disk_changes().replaced.extend(changed);

    let (workspace, lines) = (&session.workspace, Vec::from_iter(message.lines().map(str::trim)));
    let notes = if lines.len() > SHORT { &lines[1..] } else { &[] };
    // The message ends with only the first of the places.
    let words = notes.split_inclusive(|it| *it == Leftover::HEADING).next().unwrap_or_default();
    let places = left.iter().map(|Leftover { file, path, line, reason, text, .. }| {
        let text = format!("{path}:{line}: {reason}: {text}");
        json!({ "text": text, "uri": workspace.uri(file), "line": line - 1 })
    });
    let notes: Vec<_> = words.iter().map(|it| note(workspace, project, it)).chain(places).collect();
    let told = match &workspace.client {
        client if client.lists_notes && !notes.is_empty() => lines[0].to_owned(),
        client if client.has_one_line => lines.join(" | "),
        _ => message.clone(),
    };
    workspace.outbox.send(Outgoing::Message(MessageType::INFO, told));
    for Move { from, to } in Move::direct(&plan.moves) {
        // Where another file has taken the old name, the editor would move that one.
        let is_left = workspace.snapshot.is_open(&from) && !from.exists();
        if let Some((from, to)) = workspace.uri(&from).zip(workspace.uri(&to))
            && is_left
            && workspace.client.renames_buffers
        {
            workspace.outbox.send(Outgoing::Rename(from, to));
        }
    }
    if let Some(path) = show.filter(|_| workspace.client.shows_documents)
        && let Some(uri) = workspace.uri(&path)
    {
        workspace.outbox.send(Outgoing::Show(uri, added_line(&plan, &path)));
    }
    let written: Vec<_> = written.map(|path| workspace.uri(path)).collect();
    let moved = plan.moves.iter();
    let moved =
        moved.map(|it| json!({ "from": workspace.uri(&it.from), "to": workspace.uri(&it.to) }));
    json!({
        "message": message,
        "notes": notes,
        "project": workspace.uri(project),
        "written": written,
        "moved": moved.collect::<Vec<_>>(),
        "deleted": plan.deletes.iter().map(|path| workspace.uri(path)).collect::<Vec<_>>(),
    })
}

/// A line that starts with `path:line:` leads there.
fn note(workspace: &Workspace, project: &Utf8Path, text: &str) -> Value {
    let place = || {
        let mut parts = text.splitn(3, ':');
        let (path, line) =
            (paths::join(project, parts.next()?), parts.next()?.parse::<u32>().ok()?);
        Some((workspace.uri(&path).filter(|_| path.is_file())?, line.saturating_sub(1)))
    };
    let (uri, line) = place().unzip();
    json!({ "text": text, "uri": uri, "line": line })
}

/// Where the longest passage that `plan` inserted now starts in `path`.
fn added_line(plan: &Plan, path: &Utf8Path) -> Option<u32> {
    let text = std::fs::read_to_string(path).ok()?;
    let added = plan.edits.values().flatten().filter(|edit| edit.text.contains('\n'));
    let found =
        added.map(|edit| edit.text.trim()).filter_map(|it| Some((it.len(), text.find(it)?)));
    text[..found.max()?.1].matches('\n').count().try_into().ok()
}

/// Shows a report in an editor that has no page of ours, as a file where it opens files.
pub fn show(session: &mut Session, name: &str, text: &str) -> Result<()> {
    let workspace = &session.workspace;
    if !workspace.client.shows_documents {
        workspace.outbox.send(Outgoing::Message(MessageType::INFO, text.to_owned()));
        return Ok(());
    }
    let new_folder = || tempfile::TempDir::with_prefix("callsheet-");
    let folder = session.reports.take().map_or_else(new_folder, Ok);
    let folder = session.reports.insert(folder.context("cannot make a folder for the report")?);
    // Under a new name each time, since Helix does not reload a file that is open.
    let file =
        tempfile::Builder::new().prefix(&format!("{name}-")).suffix(".txt").tempfile_in(folder);
    let path = Utf8PathBuf::try_from(file?.into_temp_path().keep()?)?;
    std::fs::write(&path, text).with_context(|| format!("cannot write {path}"))?;
    workspace.outbox.send(Outgoing::Show(workspace.uri(&path).context("it has no URI")?, None));
    Ok(())
}
