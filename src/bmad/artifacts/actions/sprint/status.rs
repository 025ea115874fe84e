//! Progress per epic, drift, and the story to take next.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use camino::Utf8Path;
use serde::Serialize;

use crate::bmad::artifacts::facts::tracker::Role;
use crate::bmad::artifacts::facts::{Id, Status};
use crate::bmad::artifacts::{Planned, Tracked};
use crate::project::{Snapshot, paths};

/// Paths are from the project.
#[derive(Serialize)]
pub struct Report {
    pub tracker: Option<String>,
    pub done: usize,
    pub total: usize,
    pub epics: Vec<Epic>,
    pub drift: Vec<Drift>,
    /// The stories that `sync` would add to the tracker.
    pub untracked: Vec<String>,
    pub next: Option<Story>,
}

#[derive(Default, Serialize)]
pub struct Epic {
    pub id: String,
    pub title: String,
    /// As the tracker gives it.
    pub status: Option<String>,
    pub done: usize,
    /// Without stories that were superseded or dropped.
    pub total: usize,
    pub stories: Vec<Story>,
}

#[derive(Clone, Serialize)]
pub struct Story {
    pub id: String,
    pub title: String,
    pub status: &'static str,
    pub key: Option<String>,
    pub file: Option<String>,
}

#[derive(Serialize)]
pub struct Drift {
    pub id: String,
    pub file: String,
    pub story: &'static str,
    pub tracker: &'static str,
}

/// Work that is under way is finished before new work starts.
const URGENCY: [Status; 5] =
    [Status::InProgress, Status::Review, Status::Ready, Status::Draft, Status::Backlog];

pub fn status(snapshot: &Snapshot, folder: &Utf8Path) -> Result<Report> {
    let sprint = super::super::sprint_at(snapshot, folder)?;
    super::ensure_readable(snapshot, &sprint)?;
    let (planned, tracked) = (Planned::of(snapshot, &sprint), Tracked::of(snapshot, &sprint));
    let relative = |path: &Utf8Path| paths::relative(path, &sprint.project);

    let mut epics: BTreeMap<Id, Epic> = BTreeMap::new();
    let rows = tracked.rows.iter().filter(|(_, row)| row.role == Role::Epic).map(|(id, _)| id);
    let headings = planned.epics.iter().filter(|(_, it)| it.is_binding).map(|(id, _)| id);
    epics.extend(rows.chain(headings).map(|id| (id.epic(), Epic::default())));
    for (&id, &status) in sprint.statuses(snapshot).iter() {
        let (file, epic) = (sprint.story(snapshot, id), epics.entry(id.epic()).or_default());
        let title =
            planned.stories.get(&id).map(|it| it.title()).or(file.as_ref().map(|it| it.title()));
        epic.done += usize::from(status == Status::Done);
        epic.total += usize::from(status != Status::Closed);
        epic.stories.push(Story {
            id: id.to_string(),
            title: title.unwrap_or_default().to_owned(),
            status: status.name(),
            key: tracked.row(id, Role::Story).map(|row| tracked.text(row.key).to_owned()),
            file: file.as_ref().map(|it| relative(&it.document.path)),
        });
    }
    ensure!(!epics.is_empty(), "{} has no epics, stories or tracker keys yet", sprint.project);
    for (id, epic) in &mut epics {
        epic.id = id.to_string();
        epic.title = planned.epics.get(id).map(|it| it.title().to_owned()).unwrap_or_default();
        epic.status = tracked.row(*id, Role::Epic).map(|row| tracked.text(row.value).to_owned());
    }

    let drift = tracked.rows.iter().filter_map(|(id, row)| {
        let (file, status) = tracked.drift(snapshot, &sprint, *id, row)?;
        let story = file.story().status()?.name();
        Some(Drift {
            id: id.to_string(),
            file: relative(&file.document.path),
            story,
            tracker: status.name(),
        })
    });
    let missing = tracked.missing(snapshot, &sprint).into_iter();
    let untracked = missing.filter(|row| row.role == Role::Story && sprint.tracker.is_some());
    let stories = || epics.values().flat_map(|epic| &epic.stories);
    Ok(Report {
        tracker: sprint.tracker.as_deref().map(relative),
        done: epics.values().map(|it| it.done).sum(),
        total: epics.values().map(|it| it.total).sum(),
        drift: drift.collect(),
        untracked: untracked.map(|row| row.id.to_string()).collect(),
        next: URGENCY
            .iter()
            .find_map(|status| stories().find(|it| it.status == status.name()))
            .cloned(),
        epics: epics.into_values().collect(),
    })
}
