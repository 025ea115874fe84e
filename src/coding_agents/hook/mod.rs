//! Answers an agent's hook events with the faults that it caused, and with no others.

mod change;
mod event;
mod message;
mod patch;
mod reach;
mod turn;

use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};

use self::change::Change;
use self::event::Event;
use self::turn::Turn;
use super::clients::{Client, Moment};
use crate::check::baseline::Baseline;
use crate::check::findings::{Finding, Findings};
use crate::check::visibility::{Known, View};
use crate::check::{Severity, check_paths};
use crate::project::{Move, Place, Snapshot};
use crate::sprint::{Artifact, Catalog};

/// `None` where there is nothing to say. `folder` stands in for an event that names none.
pub fn answer(
    snapshot: &Snapshot,
    client: &Client,
    event: &str,
    folder: &Utf8Path,
) -> Result<Option<Value>> {
    let event = Event::parse(event, folder)?;
    let Some(&(moment, name)) = client.events.iter().find(|(_, name)| *name == event.name()) else {
        return Ok(None);
    };
    let text = match moment {
        Moment::Start | Moment::Prompt => at_start(snapshot, &event, moment),
        Moment::Edit => after_edit(snapshot, &event)?,
        Moment::Stop => before_stop(snapshot, &event)?,
    };
    let text = with_pending_write(text, moment, &event.folder);
    if moment == Moment::Prompt && client.awaits_consent {
        return Ok(Some(json!({ "continue": true })));
    }
    Ok(text.map(|text| (client.reply)(moment, name, &text)))
}

/// The hook never settles an interrupted write. It tells of one, though not at a stop, which that would hold.
fn with_pending_write(text: Option<String>, moment: Moment, folder: &Utf8Path) -> Option<String> {
    let is_told = matches!(moment, Moment::Start | Moment::Prompt);
    let notices = if is_told { crate::write::pending(folder) } else { Vec::new() };
    let notices = notices.into_iter().map(|notice| format!("Tell the user: {notice}"));
    notices.chain(text).reduce(|all, next| format!("{all}\n\n{next}"))
}

/// Each prompt starts a turn, so what the user changed between turns is not laid at the agent's door.
fn at_start(snapshot: &Snapshot, event: &Event, moment: Moment) -> Option<String> {
    let project = snapshot.project_of(&event.folder)?;
    if !event.is_compaction() {
        Turn::open(snapshot, event).restart(snapshot, vec![project.clone()]);
    }
    if moment == Moment::Start { message::sprint(snapshot, &project) } else { None }
}

fn after_edit(snapshot: &Snapshot, event: &Event) -> Result<Option<String>> {
    let mut changes = event.changes();
    changes.retain(|change| snapshot.place(&change.path).is_some());
    if changes.is_empty() {
        return Ok(None);
    }
    read_plans(snapshot, &changes);
    let mut turn = Turn::open(snapshot, event);
    let (earlier, moves) = undone(snapshot, &changes);
    let reached = reach::of(snapshot, &earlier, &changes);
    let faulty = with_faults(snapshot, &reached);

    let is_vague = changes.iter().any(|it| !it.is_exact(snapshot));
    let known = match turn.known_in(&faulty) {
        Some(at_prompt) if is_vague => at_prompt,
        _ => {
            let old_names = moves.iter().map(|it| it.from.clone());
            let paths: Vec<_> = faulty.iter().cloned().chain(old_names).collect();
            Baseline::of(&earlier, &paths, false).moved(&moves)
        }
    };
    turn.watch(&reached, &known);
    let caused = new_findings(snapshot, &faulty, &known, &event.folder)?;
    Ok(message::after_edit(&caused))
}

/// An edited plan is held against all the others, which a rule would read on one core.
fn read_plans(snapshot: &Snapshot, changes: &[Change]) {
    let is_plan = |it: &Arc<Place>| matches!(it.of_kind(), Some(Artifact::Epics | Artifact::Prd));
    if let Some(place) = changes.iter().filter_map(|it| snapshot.place(&it.path)).find(is_plan) {
        let catalog = Catalog::of(snapshot, &place.project);
        let plans: Vec<_> =
            catalog.of_kind(Artifact::Prd).chain(catalog.of_kind(Artifact::Epics)).collect();
        snapshot.map_files(&plans, |it| snapshot.document(it));
    }
}

fn before_stop(snapshot: &Snapshot, event: &Event) -> Result<Option<String>> {
    if event.must_not_be_held() {
        return Ok(None);
    }
    let (mut turn, mut left) = (Turn::open(snapshot, event), Vec::new());
    for (paths, known) in turn.watched() {
        left.extend(new_findings(snapshot, paths, &known, &event.folder)?);
    }
    // Unless they are on record as told, they would be told again.
    if left.is_empty() || !turn.restart(snapshot, turn.paths()) {
        return Ok(None);
    }
    Ok(Some(message::before_stop(&left)))
}

/// The project as it was before `changes`, and the files that they moved.
fn undone(snapshot: &Snapshot, changes: &[Change]) -> (Snapshot, Vec<Move>) {
    let (mut earlier, mut moves) = (snapshot.afresh(), Vec::new());
    for change in changes {
        let old = change.old_text(snapshot).map(String::into_bytes);
        if let Some(from) = &change.moved_from {
            earlier.suppose(&change.path, None);
            moves.push(Move { from: from.clone(), to: change.path.clone() });
        }
        earlier.suppose(change.old_path(), old);
    }
    (earlier, moves)
}

/// Only these need a second look, as they were before.
fn with_faults(snapshot: &Snapshot, paths: &[Utf8PathBuf]) -> Vec<Utf8PathBuf> {
    let mut checked = check_paths(snapshot, paths);
    checked.retain(|file| file.diagnostics.iter().any(|it| it.severity >= Severity::Warning));
    checked.iter().map(|file| file.path.clone()).collect()
}

fn new_findings(
    snapshot: &Snapshot,
    paths: &[Utf8PathBuf],
    known: &Baseline,
    folder: &Utf8Path,
) -> Result<Vec<Finding>> {
    let view = View { with_stock: false, known: Known::Before(known) };
    Ok(Findings::of(snapshot, paths, folder, view, Severity::Warning)?.findings)
}
