//! Every product's sprint, with the place of each epic and story.

use anyhow::Result;
use camino::Utf8Path;
use serde_json::{Value, json};

use super::call::{Call, Command, Run};
use crate::project::{Location, paths};
use crate::sprint::tracker;
use crate::sprint::tracker::{Board, Epic, Story, Tracker};

pub static COMMAND: Command = Command { name: "callsheet.sprintStatus", run: Run::Answers(run) };

/// A folder that is in no project has no products.
fn run(call: &Call) -> Result<Value> {
    let mut products = Vec::new();
    if let Ok(project) = tracker::project_at(call.snapshot, &call.folder) {
        for tracker in tracker::all(call.snapshot, &project) {
            products.extend(View { call, project: &project, tracker: &*tracker }.product());
        }
    }
    Ok(json!({ "products": products }))
}

struct View<'a> {
    call: &'a Call<'a>,
    project: &'a Utf8Path,
    tracker: &'a dyn Tracker,
}

impl View<'_> {
    /// One that cannot be read has an `error`, and does not hide the others.
    fn product(&self) -> Option<Value> {
        let (snapshot, path) = (self.call.snapshot, self.tracker.path());
        let (board, error) = match self.tracker.board(snapshot) {
            Ok(board) if board.epics.is_empty() && path.is_none() => return None,
            Ok(board) => (board, None),
            Err(error) => (Board::default(), Some(format!("{error:#}"))),
        };
        let name = self.tracker.name(snapshot).or(path.map(|it| paths::relative(it, self.project)));
        Some(json!({
            "name": name.as_deref().or(self.project.file_name()),
            "tracker": path.and_then(|it| self.call.workspace.uri(it)),
            "error": error,
            "done": board.epics.iter().map(|it| it.done).sum::<usize>(),
            "total": board.epics.iter().map(|it| it.total).sum::<usize>(),
            "next": board.next.as_ref().map(|it| &it.id),
            "statuses": self.tracker.statuses(snapshot),
            "epics": board.epics.iter().map(|it| self.epic(&board, it)).collect::<Vec<_>>(),
        }))
    }

    fn epic(&self, board: &Board, epic: &Epic) -> Value {
        let (uri, line) = self.place(self.tracker.planned(self.call.snapshot, &epic.id, true));
        let stories: Vec<_> = epic.stories.iter().map(|it| self.story(board, it)).collect();
        let Epic { id, title, status, done, total, .. } = epic;
        json!({
            "id": id, "title": title, "status": status, "done": done, "total": total,
            "uri": uri, "line": line, "stories": stories,
        })
    }

    fn story(&self, board: &Board, story: &Story) -> Value {
        let Story { id, title, status, file, .. } = story;
        let (uri, line) = self.place(match file {
            Some(file) => Some(Location { path: paths::join(self.project, file), span: None }),
            None => self.tracker.planned(self.call.snapshot, id, false),
        });
        let drift = board.drift.iter().find(|it| Some(&it.file) == file.as_ref());
        let drift =
            drift.map(|it| format!("{} in the tracker, {} in the story", it.tracker, it.story));
        json!({ "id": id, "title": title, "status": status, "uri": uri, "line": line, "drift": drift })
    }

    /// What has no place of its own leads to the tracker.
    fn place(&self, location: Option<Location>) -> (Value, usize) {
        let path = location.as_ref().map(|it| &*it.path).or(self.tracker.path());
        let line = location.as_ref().and_then(|it| {
            Some(self.call.snapshot.source(&it.path).ok()?.lines().line_of(it.span?.start))
        });
        (json!(path.and_then(|it| self.call.workspace.uri(it))), line.unwrap_or(0))
    }
}
