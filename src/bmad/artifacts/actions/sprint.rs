//! The sprint commands. Each takes a `place`: a tracker's file, or the folder that it runs in.

use anyhow::{Result, ensure};
use camino::Utf8Path;
use serde::Serialize;

use crate::actions::Outcome;
use crate::bmad::artifacts::tracker::{self, Board, Tracker};
use crate::project::{Snapshot, paths};

/// Paths are from the project.
#[derive(Serialize)]
pub struct Report {
    pub tracker: Option<String>,
    /// All that the project has, the main one first.
    pub trackers: Vec<String>,
    pub done: usize,
    pub total: usize,
    #[serde(flatten)]
    pub board: Board,
}

pub fn status(snapshot: &Snapshot, place: &Utf8Path) -> Result<Report> {
    let (tracker, project) = (tracker::at(snapshot, place)?, tracker::project_at(snapshot, place)?);
    let board = tracker.board(snapshot)?;
    let is_empty = board.epics.is_empty() && board.untracked.is_empty() && board.unread.is_empty();
    ensure!(!is_empty, "{project} has no epics, stories or tracker keys yet");
    let name = |it: &dyn Tracker| Some(paths::relative(it.path()?, &project));
    Ok(Report {
        tracker: name(&*tracker),
        trackers: tracker::all(snapshot, &project).iter().filter_map(|it| name(&**it)).collect(),
        done: board.epics.iter().map(|it| it.done).sum(),
        total: board.epics.iter().map(|it| it.total).sum(),
        board,
    })
}

/// What it left alone is told in the lines of the message after the first.
pub fn sync(snapshot: &Snapshot, place: &Utf8Path) -> Result<Outcome> {
    tracker::at(snapshot, place)?.sync(snapshot)
}

/// `from` and `to` are ids as a user types them: `3`, `2.1`, `2-1a`, `epic-3`.
pub fn renumber(snapshot: &Snapshot, place: &Utf8Path, from: &str, to: &str) -> Result<Outcome> {
    tracker::at(snapshot, place)?.renumber(snapshot, from, to)
}
