//! One model of the sprint. Each store fills it, and all that is asked of a sprint is asked here.

mod circles;
pub mod coverage;
mod naming;
mod queue;
mod story_text;

use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};

use self::circles::Circles;
pub use self::queue::Queue;
pub use self::story_text::StoryText;
use super::facts::ticket_words::BUILT;
use super::facts::tracker::Row;
use crate::language::{Id, Status};
use crate::project::{Document, Location, Snapshot, paths};
use crate::syntax::Span;

#[derive(Debug, Default)]
pub struct Sprint {
    pub project: Utf8PathBuf,
    /// What people call the product, if its store says.
    pub name: Option<String>,
    pub epics: Vec<Epic>,
    /// In the order of work.
    pub stories: Vec<Story>,
    /// Sorted by waiter.
    pub waits: Vec<Wait>,
    /// Whether a phrase of a title names a story, as it does for BMad's ticket script.
    pub finds_by_title: bool,
    pub(super) circles: OnceLock<Circles>,
}

#[derive(Debug, Default)]
pub struct Epic {
    pub id: String,
    pub number: Option<Id>,
    /// Its folder, or its key in the tracker.
    pub key: Option<String>,
    pub title: String,
    pub status: Option<Status>,
    /// The status as its store gives it.
    pub word: Option<String>,
    /// All that the plan says of it.
    pub entry: Option<Location>,
    pub done: usize,
    /// Without the stories that were closed.
    pub total: usize,
    /// Whether any story of it is in review or done.
    pub has_progress: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Story {
    /// What people call it: `2.1`, `4a`, or a file's name where it has no id.
    pub id: String,
    /// Its id, where that counts within an epic and so can be renumbered.
    pub number: Option<Id>,
    /// Its other names: its files' names, and its id in an outside or an earlier tracker.
    pub aliases: Vec<String>,
    pub title: String,
    /// An index into `Sprint::epics`.
    pub epic: Option<usize>,
    pub membership: Membership,
    /// `None` if its word is not understood.
    pub status: Option<Status>,
    /// The status as it is shown.
    pub word: String,
    /// Its key in `sprint-status.yaml`, which then has the last word on its status.
    pub key: Option<(String, Row)>,
    /// All that the plan says of it.
    pub entry: Option<Location>,
    /// The file that work on it is recorded in: its criteria, tasks, findings and claimed files.
    pub file: Option<StoryText>,
    pub gate: Option<Utf8PathBuf>,
    /// The status in its file, where that cannot stand beside the tracker's.
    pub drift: Option<Status>,
    /// Why its status cannot be trusted. Such a story is never next.
    pub contradiction: Option<String>,
    /// What blocks it, besides its prerequisites.
    pub obstacle: Option<String>,
    /// Its list while it has not begun and nothing blocks it. A story in the backlog has none.
    pub ready: Option<Queue>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Membership {
    #[default]
    Counted,
    /// The plan or a file has it, and the tracker has no key for it.
    Untracked,
    /// Work beside the counted stories: a spec with no id, or a whole initiative of a program.
    Beside,
}

/// An index into `Sprint::stories` or `Sprint::epics`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Story(usize),
    Epic(usize),
}

/// One prerequisite. An epic's holds back all of its stories.
#[derive(Debug)]
pub struct Wait {
    pub waiter: Target,
    /// `None` if `written` names nothing, and so is never met.
    pub on: Option<Target>,
    pub until: Until,
    pub written: String,
    pub path: Utf8PathBuf,
    pub span: Span,
}

/// What a prerequisite must reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// Review or any end. A status that is not understood holds nothing back.
    Settled,
    /// Review or done. What was dropped never gets there.
    Built,
    Done,
}

impl Sprint {
    /// Counts the stories of each epic, and orders the prerequisites.
    pub fn finish(mut self) -> Arc<Self> {
        for story in self.stories.iter().filter(|it| it.is_counted()) {
            if let Some(epic) = story.epic.map(|index| &mut self.epics[index]) {
                epic.has_progress |= matches!(story.status, Some(Status::Review | Status::Done));
                epic.done += usize::from(story.status == Some(Status::Done));
                epic.total += usize::from(story.status != Some(Status::Closed));
            }
        }
        self.waits.sort_by_key(|wait| wait.waiter);
        Arc::new(self)
    }

    /// How many stories are done, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        let epics = || self.epics.iter();
        (epics().map(|epic| epic.done).sum(), epics().map(|epic| epic.total).sum())
    }

    pub fn status(&self, target: Target) -> Option<Status> {
        match target {
            Target::Story(index) => self.stories[index].status,
            Target::Epic(index) => self.epics[index].status,
        }
    }

    pub fn label(&self, target: Target) -> &str {
        match target {
            Target::Story(index) => &self.stories[index].id,
            Target::Epic(index) => self.epics[index].key.as_ref().unwrap_or(&self.epics[index].id),
        }
    }

    pub fn numbered(&self, id: Id) -> Option<&Story> {
        self.stories.iter().find(|story| story.number == Some(id))
    }

    pub fn waits_of(&self, waiter: Target) -> &[Wait] {
        let start = self.waits.partition_point(|wait| wait.waiter < waiter);
        &self.waits[start..self.waits.partition_point(|wait| wait.waiter <= waiter)]
    }

    /// The prerequisites that `document` states, each with what it names.
    pub fn waits_in(&self, document: &Document) -> impl Iterator<Item = (&Wait, Target)> {
        let stated = self.waits.iter().filter(|wait| paths::is_same(&wait.path, &document.path));
        stated.filter_map(|wait| Some((wait, wait.on?)))
    }
}

impl Story {
    /// A story as its file alone gives it, known by that file's name.
    pub fn of_file(file: StoryText) -> Self {
        let (name, title) = (file.stem().to_owned(), file.title().to_owned());
        let story = Self { id: name.clone(), aliases: vec![name], title, ..Self::default() };
        Self { file: Some(file.clone()), ..story.with_status(file.standing(), file.word()) }
    }

    /// Sets the status. `written` is shown where that is not understood.
    pub fn with_status(self, status: Option<Status>, written: &str) -> Self {
        let unknown = if written.is_empty() { "unknown" } else { written };
        let ready = match status {
            Some(Status::Ready) => Some(Queue::ReadyToStart),
            Some(Status::Draft) => Some(Queue::ReadyToRefine),
            _ => None,
        };
        Self { status, word: status.map_or(unknown, |it| it.name()).to_owned(), ready, ..self }
    }

    pub fn is_counted(&self) -> bool {
        self.membership == Membership::Counted
    }

    /// Whether the tracker or its own file says that the work is complete.
    pub fn is_claimed(&self) -> bool {
        [self.status, self.drift].iter().any(|it| matches!(it, Some(Status::Review | Status::Done)))
    }

    pub fn is_unbegun(&self) -> bool {
        self.status.is_some_and(Status::is_unbegun)
    }

    pub fn path(&self) -> Option<&Utf8Path> {
        self.file.as_ref().map(|file| &*file.document.path)
    }

    pub fn verdict(&self, snapshot: &Snapshot) -> Option<String> {
        verdict(snapshot, self.gate.as_deref(), self.file.as_ref())
    }

    /// Whether its builder has finished, and only a person's word is lacking.
    pub fn is_built(&self) -> bool {
        self.word == BUILT
    }

    /// The name that means it alone, where another story may have its id.
    pub fn unique_name(&self) -> &str {
        let key = self.key.as_ref().map(|(key, _)| key.as_str());
        key.or_else(|| self.path()?.file_stem()).unwrap_or(&self.id)
    }
}

/// The verdict of a story's gate, or else the one that its file quotes.
pub fn verdict(
    snapshot: &Snapshot,
    gate: Option<&Utf8Path>,
    file: Option<&StoryText>,
) -> Option<String> {
    let gate = gate.and_then(|path| snapshot.document(path));
    let quoted = || file.and_then(|it| Some(&it.document.text()[it.record().verdict?]));
    let stated = gate.as_ref().and_then(|it| it.facts.root().text_at(&["gate"]));
    stated.or_else(quoted).map(str::to_owned)
}
