//! A sprint as every kind of tracker shows it. Paths are from the project.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8Path;
use serde::Serialize;

use super::{sprint_status, story_files};
use crate::language::{Id, Status};
use crate::project::{Query, Snapshot};
use crate::sprint::read::prerequisites::Prerequisites;
use crate::sprint::read::{Product, Tracked};

#[derive(Clone, Default, Serialize)]
pub struct Board {
    pub epics: Vec<Epic>,
    pub drift: Vec<Drift>,
    /// The stories that `sync` would add to the tracker.
    pub untracked: Vec<String>,
    /// The tracker's keys that name no epic, story or retrospective.
    pub unread: Vec<String>,
    /// The keys of started stories that BMad's own script would not find again.
    pub stale_keys: Vec<String>,
    pub next: Option<Story>,
    #[serde(flatten)]
    pub queues: Option<Queues>,
}

/// The open stories by what is next for each, where prerequisites decide that and not order.
#[derive(Clone, Default, Serialize)]
pub struct Queues {
    /// How many are finished by their builder, and not yet called done.
    pub built: usize,
    /// How many are in each state.
    pub counts: BTreeMap<&'static str, usize>,
    pub in_progress: Vec<Queued>,
    pub ready_to_start: Vec<Queued>,
    pub ready_to_refine: Vec<Queued>,
    pub blocked: Vec<Queued>,
}

#[derive(Clone, Serialize)]
pub struct Queued {
    #[serde(flatten)]
    pub story: Story,
    pub waiting_on: Vec<String>,
    /// Why it is blocked.
    pub reason: Option<String>,
}

#[derive(Clone, Default, Serialize)]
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

#[derive(Clone, Serialize)]
pub struct Drift {
    pub id: String,
    pub file: String,
    pub story: &'static str,
    pub tracker: &'static str,
}

/// Work that is under way is finished before new work starts.
const URGENCY: [Status; 5] =
    [Status::InProgress, Status::Review, Status::Ready, Status::Draft, Status::Backlog];

impl Epic {
    pub fn add(&mut self, story: Story) {
        self.done += usize::from(story.meaning == Some(Status::Done));
        self.total += usize::from(story.meaning != Some(Status::Closed));
        self.stories.push(story);
    }
}

impl Story {
    pub fn new(id: impl ToString, title: &str, meaning: Option<Status>, written: &str) -> Self {
        let status =
            meaning.map_or(if written.is_empty() { "unknown" } else { written }, |it| it.name());
        Self {
            id: id.to_string(),
            title: title.to_owned(),
            status: status.to_owned(),
            meaning,
            key: None,
            file: None,
            prerequisites: Vec::new(),
        }
    }

    fn is_unbegun(&self) -> bool {
        self.meaning.is_some_and(|it| it <= Status::Ready)
    }

    /// Work can build on a story that is in review. One whose status is unknown is not judged.
    fn holds_others_back(&self) -> bool {
        self.meaning.is_some_and(|it| it != Status::Review && !it.is_finished())
    }
}

impl Query for Board {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let tracked = snapshot.get::<Tracked>(key);
        Arc::new(if tracked.rows.is_empty() && tracked.sound().is_none() {
            story_files::board(snapshot, &tracked.product)
        } else {
            sprint_status::board(snapshot, &tracked)
        })
    }
}

impl Board {
    /// With the most urgent story that waits for no other as the next one.
    pub(super) fn new(snapshot: &Snapshot, product: &Product, mut epics: Vec<Epic>) -> Self {
        let stated = Prerequisites::of(snapshot, product);
        for story in epics.iter_mut().flat_map(|it| &mut it.stories) {
            let own = Id::parse(&story.id).map_or(&[][..], |id| stated.of_story(id));
            story.prerequisites = own.iter().map(|it| it.id.to_string()).collect();
        }
        let board = Self { epics, ..Self::default() };
        let next = URGENCY.iter().find_map(|&status| {
            let mut stories = board.stories().filter(|it| it.meaning == Some(status));
            stories.find(|it| !it.is_unbegun() || board.awaited(it).next().is_none())
        });
        Self { next: next.cloned(), ..board }
    }

    pub fn stories(&self) -> impl Iterator<Item = &Story> {
        self.epics.iter().flat_map(|epic| &epic.stories)
    }

    /// The first story that has no file, and that nothing keeps from beginning.
    pub fn next_to_start(&self) -> Option<&Story> {
        if let Some(queues) = &self.queues {
            let ready = queues.ready_to_start.iter().chain(&queues.ready_to_refine);
            return ready.map(|it| &it.story).find(|it| it.file.is_none());
        }
        let mut unwritten = self.stories().filter(|it| it.file.is_none() && it.is_unbegun());
        unwritten.find(|it| self.awaited(it).next().is_none())
    }

    /// "story 1.4 waits for 1.3 (blocked)", if it does.
    pub fn waiting(&self, id: &str) -> Option<String> {
        let awaited = self.awaited(self.stories().find(|it| it.id == id)?);
        let each: Vec<_> = awaited.map(|it| format!("{} ({})", it.id, it.status)).collect();
        (!each.is_empty()).then(|| format!("story {id} waits for {}", each.join(", ")))
    }

    fn awaited(&self, story: &Story) -> impl Iterator<Item = &Story> {
        let named =
            story.prerequisites.iter().flat_map(|id| self.stories().filter(move |it| it.id == *id));
        named.filter(|it| it.holds_others_back())
    }

    pub fn of(snapshot: &Snapshot, product: &Product) -> Arc<Self> {
        snapshot.get::<Self>(product.key())
    }
}
