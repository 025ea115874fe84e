//! The sprint commands. Each takes a `place`: a tracker's file, or the folder that it runs in.

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

pub use super::insert::UNTITLED;
pub use super::questions::{coverage, definitions, stories_of_file};
pub use super::stands::{Stand, id_after, stands, statuses};
use crate::project::{Snapshot, paths};
use crate::sprint::tracker::{self, Board, Side, Tracker};
use crate::write::Outcome;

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

/// The place from which the commands work on the tracker that `path` belongs to.
pub fn place_of(snapshot: &Snapshot, path: &Utf8Path) -> Utf8PathBuf {
    if snapshot.is_folder(path) {
        return path.to_owned();
    }
    let project = tracker::project_at(snapshot, path);
    let all = project.map(|it| tracker::all(snapshot, &it)).unwrap_or_default();
    let own = all.iter().find(|it| it.path() == Some(path));
    let tracker = own.or_else(|| all.iter().find(|it| it.is_about(snapshot, path)));
    tracker.and_then(|it| it.path()).or(path.parent()).unwrap_or(path).to_owned()
}

/// What it left alone is told in the lines of the message after the first.
pub fn sync(snapshot: &Snapshot, place: &Utf8Path, from: Option<Side>) -> Result<Outcome> {
    tracker::at(snapshot, place)?.sync(snapshot, from)
}

pub fn set(snapshot: &Snapshot, place: &Utf8Path, id: &str, status: &str) -> Result<Outcome> {
    tracker::at(snapshot, place)?.set(snapshot, id.trim(), status.trim())
}

/// With no `id`, the next story that has no file.
pub fn start(snapshot: &Snapshot, place: &Utf8Path, id: Option<&str>) -> Result<Outcome> {
    let tracker = tracker::at(snapshot, place)?;
    if let Some(id) = id {
        return tracker.start(snapshot, id.trim());
    }
    let board = tracker.board(snapshot)?;
    let story = board.next_to_start().with_context(|| match board.untracked.first() {
        Some(id) => format!("no tracked story is ready to start; name one, such as {id}"),
        None => "no story is ready to start: each has a file, has begun or waits".to_owned(),
    })?;
    tracker.start(snapshot, story.key.as_ref().unwrap_or(&story.id))
}

pub fn insert(
    snapshot: &Snapshot,
    place: &Utf8Path,
    id: &str,
    title: &str,
    force: bool,
) -> Result<Outcome> {
    tracker::at(snapshot, place)?.insert(snapshot, id.trim(), &one_line(title)?, force)
}

pub fn split(
    snapshot: &Snapshot,
    place: &Utf8Path,
    id: &str,
    titles: &[String],
    force: bool,
) -> Result<Outcome> {
    ensure!(!titles.is_empty(), "give the title of at least one part");
    let titles = titles.iter().map(|it| one_line(it)).collect::<Result<Vec<_>>>()?;
    tracker::at(snapshot, place)?.split(snapshot, id.trim(), &titles, force)
}

fn one_line(title: &str) -> Result<String> {
    ensure!(title.contains(char::is_alphanumeric), "a title needs a word");
    let words = title.split(|c: char| c.is_whitespace() || c.is_control());
    Ok(words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "))
}

/// `from` and `to` are ids as a user types them: `3`, `2.1`, `2-1a`, `epic-3`.
pub fn renumber(snapshot: &Snapshot, place: &Utf8Path, from: &str, to: &str) -> Result<Outcome> {
    tracker::at(snapshot, place)?.renumber(snapshot, from, to)
}
