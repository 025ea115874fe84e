//! Answers an agent's hook events with the faults that it caused, and with no others.

mod bulk;
mod change;
mod event;
mod lapses;
mod message;
mod notes;
mod patch;
mod projects;
mod reach;
mod records;
mod turn;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};

use self::change::Change;
use self::event::Event;
use self::lapses::Interval;
use self::notes::Notes;
use self::turn::{Turn, new_faults};
use super::clients::{Client, Moment};
use crate::check::Severity;
use crate::check::baseline::Baseline;
use crate::check::visibility::{self, Known, View};
use crate::project::{FileInfo, Move, Snapshot};
use crate::sprint::{Artifact, Catalog};

/// What these rules find is usual between two edits of one change, such as a story's and the
/// tracker's. They wait for the stop.
const HALFWAY: [&str; 9] = [
    "conflicting-status",
    "epic-status",
    "gate-verdict",
    "missing-story-file",
    "stale-status",
    "status-drift",
    "ticket-drift",
    "unplanned-story",
    "untracked-story",
];

/// `None` where there is nothing to say. `folder` stands in for an event that names none.
pub fn answer(
    snapshot: &Snapshot,
    client: &Client,
    event: &str,
    folder: &Utf8Path,
) -> Result<Option<Value>> {
    let event = Event::parse(event, folder)?;
    let client = client.or_sender(&event.fields);
    let Some(&(moment, name)) = client.events.iter().find(|(_, name)| *name == event.name()) else {
        return Ok(None);
    };
    // Only the stories that the turn hands in are verified, and not all at every event.
    let mut snapshot = snapshot.leaving_footprint();
    snapshot.skipped_rule = Some(crate::check::CLAIMS_RULE);
    // The process ends next, and need not free it.
    let snapshot = &*std::mem::ManuallyDrop::new(snapshot);
    let text = match moment {
        Moment::Start | Moment::Prompt => at_start(snapshot, &event, moment)?,
        Moment::Edit => after_edit(snapshot, &event)?,
        Moment::SubagentStop => before_subagent_stop(snapshot, &event),
        Moment::Stop => before_stop(snapshot, &event)?,
    };
    if moment == Moment::Prompt && client.awaits_consent {
        return Ok(Some(json!({ "continue": true })));
    }
    Ok(text.map(|text| (client.reply)(moment, name, &text)))
}

/// The user's prompt starts a turn, so the agent is not blamed for what changed between turns.
fn at_start(snapshot: &Snapshot, event: &Event, moment: Moment) -> Result<Option<String>> {
    let mut notes = Notes::open(event.conversation());
    let projects = projects::around(snapshot, &event.folder);
    let mut lines =
        message::interrupted_writes(&[&projects[..], std::slice::from_ref(&event.folder)].concat());
    if moment == Moment::Start
        && let Some(project) = snapshot.project_of(&event.folder)
    {
        lines.extend(message::sprint(snapshot, &project));
    }
    if event.is_from_user() || !notes.turn.has_begun() {
        notes.turn.begin(snapshot, projects)?;
    } else {
        projects.iter().for_each(|project| notes.turn.visit(project));
    }
    let is_said =
        !lines.is_empty() && !notes.is_repeat(&format!("{}{lines:?}", event.identity(&[])));
    notes.save();
    Ok(is_said.then(|| message::joined(&lines)))
}

fn after_edit(snapshot: &Snapshot, event: &Event) -> Result<Option<String>> {
    let mut changes = event.changes();
    changes.retain(|change| snapshot.place(&change.path).is_some());
    if changes.is_empty() {
        return Ok(None);
    }
    let mut notes = Notes::open(event.conversation());
    if notes.is_repeat(&event.identity(&changes)) {
        return Ok(None);
    }
    let mut by_project = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        if let Some(place) = snapshot.place(&change.path) {
            by_project.entry(place.project.clone()).or_default().push(change);
        }
    }
    let (mut caused, mut moved) = (Vec::new(), Vec::new());
    for (project, changes) in &by_project {
        read_plans(snapshot, changes);
        let (then, moves) = undone(snapshot, changes);
        let (faulty, known) =
            before_changes(snapshot, &mut notes.turn, project, changes, (&then, &moves))?;
        caused.extend(new_faults(snapshot, &faulty, &known, &event.folder)?);

        let edited: Vec<_> = changes.iter().map(|change| &*change.path).collect();
        // Otherwise `then` is a guess, and the stop will tell.
        if changes.iter().all(|change| change.is_exact(snapshot)) {
            let (now, began, folder) = (snapshot, SystemTime::now(), &*event.folder);
            moved.extend(
                Interval { then: &then, now, began, opened: began, project, folder }
                    .moved_goals(&edited),
            );
        }
        if !event.agent().is_empty() {
            let own = notes.turn.edited.entry(event.agent().to_owned()).or_default();
            own.extend(edited.into_iter().map(Utf8Path::to_owned));
        }
    }
    caused.retain(|fault| !HALFWAY.contains(&fault.diagnostic.rule.name));
    let moved = notes.turn.news(event.agent(), moved);
    notes.save();
    let projects: Vec<_> = by_project.into_keys().collect();
    Ok(message::after_edit(&projects, &caused, &moved))
}

/// The files with faults that `changes` can have caused, and the findings that they had before.
fn before_changes(
    snapshot: &Snapshot,
    turn: &mut Turn,
    project: &Utf8Path,
    changes: &[Change],
    (earlier, moves): (&Snapshot, &[Move]),
) -> Result<(Vec<Utf8PathBuf>, Baseline)> {
    let reached = reach::of(snapshot, earlier, changes);
    let faulty = with_faults(snapshot, &reached);

    let is_vague = changes.iter().any(|change| !change.is_exact(snapshot));
    let at_prompt = is_vague.then(|| turn.known_in(snapshot, project, &faulty)).flatten();
    let known = at_prompt.unwrap_or_else(|| {
        let old_names = moves.iter().map(|moved| moved.from.clone());
        let paths: Vec<_> = faulty.iter().cloned().chain(old_names).collect();
        Baseline::of(earlier, &paths, false).moved(moves)
    });
    turn.note_edit(project, &reached, &known)?;
    Ok((faulty, known))
}

/// An edited plan is held against all the others, which a rule would read on one core.
fn read_plans(snapshot: &Snapshot, changes: &[Change]) {
    let is_plan =
        |it: &Arc<FileInfo>| matches!(it.of_kind(), Some(Artifact::Epics | Artifact::Prd));
    if let Some(place) = changes.iter().filter_map(|it| snapshot.place(&it.path)).find(is_plan) {
        let catalog = Catalog::of(snapshot, &place.project);
        let plans: Vec<_> =
            catalog.of_kind(Artifact::Prd).chain(catalog.of_kind(Artifact::Epics)).collect();
        snapshot.map_files(&plans, |it| snapshot.parsed(it));
    }
}

fn before_stop(snapshot: &Snapshot, event: &Event) -> Result<Option<String>> {
    if event.must_not_be_held() {
        return Ok(None);
    }
    let mut notes = notes_with_visit(snapshot, event);
    notes.turn.compare(snapshot);
    let (left, projects) = (notes.turn.faults(snapshot, &event.folder)?, notes.turn.projects());
    let lapses = notes.turn.lapses(snapshot, &event.folder);
    let lapses = notes.turn.news(event.agent(), lapses);
    let Some(text) = message::before_stop(&projects, &left, &lapses) else {
        if notes.turn.accept(snapshot)? {
            notes.save();
        }
        return Ok(None);
    };
    // Unless they are on record as told, they would be told again.
    notes.turn.begin(snapshot, projects)?;
    Ok(notes.save().then_some(text))
}

/// A subagent answers only for the files that it edited, since others may be at work beside it.
/// Its parent hears of all that is left.
fn before_subagent_stop(snapshot: &Snapshot, event: &Event) -> Option<String> {
    // It may have had a worktree of its own, of which no other event tells.
    let mut notes = notes_with_visit(snapshot, event);
    let mut own = notes.turn.edited.remove(event.agent()).unwrap_or_default();
    own.extend(event.modified_files());
    let mut lapses = Vec::new();
    if !own.is_empty() && !event.must_not_be_held() {
        lapses = notes.turn.lapses(snapshot, &event.folder);
        lapses.retain(|lapse| lapse.files.iter().any(|file| own.contains(file)));
    }
    let text = message::before_stop(&[], &[], &notes.turn.news(event.agent(), lapses));
    let text = text.filter(|text| !notes.is_repeat(&format!("{}{text}", event.identity(&[]))));
    let is_on_record = notes.save();
    text.filter(|_| is_on_record)
}

fn notes_with_visit(snapshot: &Snapshot, event: &Event) -> Notes {
    let mut notes = Notes::open(event.conversation());
    projects::around(snapshot, &event.folder).iter().for_each(|project| notes.turn.visit(project));
    notes
}

/// The project as it was before `changes`, and the files that they moved.
fn undone(snapshot: &Snapshot, changes: &[Change]) -> (Snapshot, Vec<Move>) {
    let (mut earlier, mut moves) = (snapshot.reloaded(), Vec::new());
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
    let view =
        View { known: Known::Before(&Baseline::default()), without_hints: true, ..View::default() };
    let files = visibility::of_paths(snapshot, paths, view).into_iter().flatten();
    let faulty =
        files.filter(|file| file.diagnostics.iter().any(|it| it.severity >= Severity::Warning));
    faulty.map(|file| file.checked.path.clone()).collect()
}
