//! `sprint status`: a sprint as it is shown to people and programs. Paths are from the project.

mod advice;
pub mod changes;
pub mod coverage;
pub mod open_items;
pub mod text;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use camino::Utf8Path;
use serde::Serialize;

use self::changes::Change;
use self::open_items::OpenItem;
use super::facts::tracker::Role;
use super::model::{Epic, Membership, Queue, Sprint, Story, StoryText, Target};
use super::read::unread::Unread;
use super::read::{Planned, Tracked, missing, release, tickets};
use super::store::{Store, StoreKind};
use crate::language::Status;
use crate::project::{Snapshot, paths};

#[derive(Serialize)]
pub struct Report {
    pub tracker: Option<String>,
    /// All that the project has, the main one first.
    pub trackers: Vec<String>,
    pub done: usize,
    pub total: usize,
    pub epics: Vec<EpicRow>,
    /// The specs that have no key.
    pub specs: Vec<StoryRow>,
    pub drift: Vec<Drift>,
    /// The stories whose status their own record belies.
    pub contradictions: Vec<Queued>,
    /// The stories that `sync` would add to the tracker.
    pub untracked: Vec<String>,
    /// The tracker's keys that name no story, then all else that looks like one and was not joined.
    pub unread: Vec<String>,
    /// The keys of started stories that BMad's own script would not find again.
    pub stale_keys: Vec<String>,
    pub next: Option<StoryRow>,
    /// What to run in BMad for `next`.
    pub next_command: Option<String>,
    /// The story that `sprint start` takes.
    pub next_to_start: Option<StoryRow>,
    /// How many are finished by their builder, and not yet called done.
    pub built: usize,
    /// How many are in each state.
    pub counts: BTreeMap<String, usize>,
    pub in_progress: Vec<Queued>,
    pub ready_to_start: Vec<Queued>,
    pub ready_to_refine: Vec<Queued>,
    pub blocked: Vec<Queued>,
    pub open_deferred_work: usize,
    pub open_action_items: usize,
    pub deferred_work: Vec<OpenItem>,
    pub action_items: Vec<OpenItem>,
    /// What differs from the revision that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    /// How many of `unread` are keys.
    #[serde(skip)]
    unread_keys: usize,
    #[serde(skip)]
    has_sprint_script: bool,
}

#[derive(Serialize)]
pub struct EpicRow {
    pub id: String,
    pub title: String,
    /// As the tracker gives it.
    pub status: Option<String>,
    pub done: usize,
    pub total: usize,
    pub stories: Vec<StoryRow>,
    #[serde(skip)]
    key: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct StoryRow {
    pub id: String,
    pub title: String,
    /// The name of its meaning, or an unknown status as written.
    pub status: String,
    #[serde(skip)]
    pub meaning: Option<Status>,
    pub key: Option<String>,
    pub file: Option<String>,
    /// The ids of the stories that it says must come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prerequisites: Vec<String>,
}

#[derive(Serialize)]
pub struct Queued {
    #[serde(flatten)]
    pub story: StoryRow,
    pub waiting_on: Vec<String>,
    /// Why it is blocked, or what else its status does not tell.
    pub reason: Option<String>,
}

#[derive(Serialize)]
pub struct Drift {
    pub id: String,
    pub file: String,
    pub story: &'static str,
    pub tracker: &'static str,
}

impl StoryRow {
    pub fn of(sprint: &Sprint, index: usize) -> Self {
        let (story, waits) = (&sprint.stories[index], sprint.waits_of(Target::Story(index)));
        Self {
            id: story.id.clone(),
            title: story.title.clone(),
            status: story.word.clone(),
            meaning: story.status,
            key: story.key.as_ref().map(|(key, _)| key.clone()),
            file: story.path().map(|path| paths::relative(path, &sprint.project)),
            prerequisites: waits
                .iter()
                .filter_map(|wait| Some(sprint.label(wait.on?).to_owned()))
                .collect(),
        }
    }
}

/// What a report has beyond the usual.
#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    /// What has changed since this git revision.
    pub since: Option<&'a str>,
    /// The prerequisites of finished stories.
    pub all_waits: bool,
}

pub fn status(
    snapshot: &Snapshot,
    place: &Utf8Path,
    Extras { since, all_waits }: Extras,
) -> Result<Report> {
    let store = Store::at(snapshot, place)?;
    let read = if all_waits { Store::sprint_with_all_waits } else { Store::sprint };
    let (sprint, project) = (read(&store, snapshot)?, &store.project);
    let (unread, next) = (store.unread(snapshot, &sprint), sprint.next());
    let changes =
        since.map(|revision| changes::since(snapshot, &store, &sprint, revision)).transpose()?;
    let is_empty = sprint.epics.is_empty() && sprint.stories.is_empty() && unread.is_empty();
    ensure!(!is_empty || changes.is_some(), "{project} has no epics, stories or tracker keys yet");

    let row = |index| StoryRow::of(&sprint, index);
    let those = |is_wanted: &dyn Fn(&Story) -> bool| -> Vec<usize> {
        (0..sprint.stories.len()).filter(|&index| is_wanted(&sprint.stories[index])).collect()
    };
    let queued = |queue| {
        let members = (0..sprint.stories.len()).filter(|&index| sprint.queue(index) == Some(queue));
        members.map(|index| Queued::of(&sprint, index)).collect()
    };
    let (done, total) = sprint.progress();
    let deferred_work = open_items::deferred_work(snapshot, &store);
    let action_items = open_items::action_items(snapshot, &store);
    Ok(Report {
        tracker: store.name(),
        trackers: Store::all(snapshot, project).iter().filter_map(Store::name).collect(),
        done,
        total,
        epics: epics(&sprint, &store),
        specs: those(&|it| it.membership == Membership::Beside && it.file.is_some())
            .into_iter()
            .map(row)
            .collect(),
        drift: sprint.stories.iter().filter_map(|story| Drift::of(story, project)).collect(),
        contradictions: those(&|it| it.contradiction.is_some() && it.drift.is_none())
            .into_iter()
            .map(|it| Queued::of(&sprint, it))
            .collect(),
        untracked: those(&|it| it.membership == Membership::Untracked)
            .into_iter()
            .map(|it| row(it).id)
            .collect(),
        unread_keys: unread.iter().filter(|it| it.place.is_none()).count(),
        unread: unread.iter().map(Unread::to_string).collect(),
        stale_keys: stale_keys(snapshot, &store),
        has_sprint_script: release::has_sprint_script(snapshot, project),
        next: next.map(row),
        next_command: next
            .and_then(|index| advice::command(snapshot, &store, &sprint.stories[index])),
        next_to_start: sprint.next_to_start().map(row),
        built: those(&|it| it.is_built()).len(),
        counts: counts(&sprint, &store),
        in_progress: queued(Queue::UnderWay),
        ready_to_start: queued(Queue::ReadyToStart),
        ready_to_refine: queued(Queue::ReadyToRefine),
        blocked: queued(Queue::Blocked),
        open_deferred_work: deferred_work.len(),
        open_action_items: action_items.len(),
        deferred_work,
        action_items,
        changes,
    })
}

impl Report {
    /// Keeps the first few of each list that may be long, for a reader with little room.
    pub fn abridge(&mut self) {
        const KEPT: usize = 5;
        self.specs.retain(|spec| !spec.meaning.is_some_and(Status::is_finished));
        self.deferred_work.truncate(KEPT);
        self.action_items.truncate(KEPT);
    }

    pub fn stories(&self) -> impl Iterator<Item = &StoryRow> {
        self.epics.iter().flat_map(|epic| &epic.stories)
    }
}

impl Queued {
    fn of(sprint: &Sprint, index: usize) -> Self {
        let (story, is_blocked) =
            (&sprint.stories[index], sprint.queue(index) == Some(Queue::Blocked));
        let is_built = story.status == Some(Status::Review)
            && story.file.as_ref().and_then(StoryText::status) == Some(Status::Done);
        let reason = match &story.contradiction {
            Some(contradiction) => Some(format!("{}, but {contradiction}", story.word)),
            None if is_blocked => Some(sprint.obstacle(index)),
            None => is_built.then(|| format!("{}; its build is done", story.word)),
        };
        let waiting_on = if is_blocked { sprint.waiting_on(index) } else { Vec::new() };
        Self {
            story: StoryRow::of(sprint, index),
            waiting_on: waiting_on.into_iter().map(str::to_owned).collect(),
            reason,
        }
    }
}

impl Drift {
    pub fn of(story: &Story, project: &Utf8Path) -> Option<Self> {
        let (own, file) = (story.drift?, paths::relative(story.path()?, project));
        Some(Self { id: story.id.clone(), file, story: own.name(), tracker: story.status?.name() })
    }
}

fn epics(sprint: &Sprint, store: &Store) -> Vec<EpicRow> {
    let row = |(epic, stories): (&Epic, Vec<usize>)| EpicRow {
        id: epic.id.clone(),
        title: epic.title.clone(),
        status: epic.word.clone(),
        done: epic.done,
        total: epic.total,
        stories: stories.into_iter().map(|index| StoryRow::of(sprint, index)).collect(),
        key: epic.key.clone(),
    };
    store.epics(sprint).into_iter().map(row).collect()
}

fn counts(sprint: &Sprint, store: &Store) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for story in sprint.stories.iter().filter(|it| it.is_counted()) {
        let state = if matches!(store.kind, StoreKind::Tickets(..)) {
            tickets::column(&story.word)
        } else {
            &story.word
        };
        *counts.entry(state.to_owned()).or_default() += 1;
    }
    counts
}

fn stale_keys(snapshot: &Snapshot, store: &Store) -> Vec<String> {
    let StoreKind::Markdown(sources) = &store.kind else { return Vec::new() };
    let (tracked, planned) = (Tracked::of(snapshot, sources), Planned::of(snapshot, sources));
    let begun = tracked
        .rows
        .iter()
        .filter(|row| row.role == Role::Story && row.status > Some(Status::Backlog));
    let stale = begun.filter(|row| missing::fresh_key(&tracked, &planned, row).is_some());
    stale.map(|row| tracked.text(row.key).to_owned()).collect()
}
