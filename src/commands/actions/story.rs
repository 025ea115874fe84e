//! What can be done to a story from its file, its heading in the epics and its tracker key.

use camino::Utf8PathBuf;

use super::{Action, Job};
use crate::project::{Document, Snapshot};
use crate::sprint;
use crate::sprint::Side;
use crate::sprint::StoryLine;
use crate::sprint::model::Story;
use crate::sprint::store::{Store, StoreKind};
use crate::sprint::{Artifact, Status, kind_of};
use crate::syntax::{Format, Span, lines};

pub struct SprintJob {
    pub tracker: Option<Utf8PathBuf>,
    pub id: Option<String>,
    pub step: Step,
}

pub enum Step {
    Start,
    /// With no status, the editor asks for one.
    Set(Option<String>),
    Insert,
    Split,
    Sync(Option<Side>),
    Verify,
}

/// Whether there is work on a story to hold against git.
pub fn can_verify(story: &Story) -> bool {
    story.file.is_some() && (story.is_claimed() || story.status == Some(Status::InProgress))
}

/// The story that `document` is the plan or the spec of, where no tracker or epics list the stories.
fn listed_story(snapshot: &Snapshot, document: &Document) -> Option<(StoryLine, Store)> {
    if Format::of(document.file_name()) != Some(Format::Markdown) {
        return None;
    }
    let store = Store::at(snapshot, &sprint::place_of(snapshot, &document.path)).ok();
    let store = store.filter(|store| !matches!(store.kind, StoreKind::Markdown(_)))?;
    let sprint = store.sprint(snapshot).ok()?;
    let story = sprint.stories.iter().find(|story| story.path() == Some(&document.path))?.clone();
    let (line, name) = (lines::line_at(document.text(), 0), story.id.clone());
    Some((StoryLine { line, story, name, tracker: store.path.clone() }, store))
}

/// In a story's file, the actions hold anywhere. `can_ask` is for editors that prompt.
pub fn actions(snapshot: &Snapshot, document: &Document, span: Span, can_ask: bool) -> Vec<Action> {
    let (kind, mut actions) = (kind_of(document), Vec::new());
    let is_here = |it: &StoryLine| kind == Some(Artifact::Story) || it.line.touches(span.start);
    let (placed, store) = match listed_story(snapshot, document) {
        Some((placed, store)) => (Some(placed), Some(store)),
        None => (sprint::story_lines(snapshot, document).into_iter().find(is_here), None),
    };
    if let Some(placed) = placed {
        let (story, id) = (&placed.story, &placed.story.id);
        actions.extend(can_verify(story).then(|| verify(&placed)));
        actions.extend((story.file.is_none()).then(|| start(&placed)));
        let can_set = story.file.is_some() || placed.tracker.is_some();
        if can_set && can_ask {
            actions.push(on_story(
                &placed,
                format!("Set the status of story {id}…"),
                Step::Set(None),
            ));
        } else if can_set {
            let words = match &store {
                Some(store) => sprint::statuses(snapshot, store),
                None => sprint::statuses_in(snapshot, document),
            };
            let others = words.into_iter().filter(|it| {
                story.drift.is_some()
                    || story.status.is_none()
                    || Status::meant_by(it) != story.status
            });
            actions.extend(others.map(|it| set(&placed, &it)));
        }
        let number = story.number.filter(|_| store.is_none());
        if let Some(free) = number.and_then(|id| sprint::id_after(snapshot, document, id)) {
            let job =
                SprintJob { tracker: placed.tracker.clone(), id: Some(free), step: Step::Insert };
            actions.push(of_job(format!("Insert a story after {id}"), job));
        }
        actions.push(on_story(&placed, format!("Split story {id}"), Step::Split));
    }
    if kind == Some(Artifact::Tracker) {
        actions.extend(
            [
                ("Sync: add missing epics and stories", None),
                ("Sync, taking statuses from the tracker", Some(Side::Tracker)),
                ("Sync, taking statuses from the stories", Some(Side::Stories)),
            ]
            .map(|(title, from)| {
                let tracker = Some(document.path.clone());
                of_job(title.to_owned(), SprintJob { tracker, id: None, step: Step::Sync(from) })
            }),
        );
    }
    actions
}

/// The next step of each story that is on its way, and in the epics also the ways to replan it.
/// A story that is done keeps only the lens that verifies it, and only in its own file.
pub fn lenses(snapshot: &Snapshot, document: &Document) -> Vec<(Span, Action)> {
    let mut lenses = Vec::new();
    let all = match listed_story(snapshot, document) {
        Some((placed, _)) => vec![placed],
        None => sprint::story_lines(snapshot, document),
    };
    for placed in all {
        let story = &placed.story;
        let is_own_file = story.path() == Some(&document.path);
        if can_verify(story) && (is_own_file || story.status != Some(Status::Done)) {
            lenses.push((placed.line, verify(&placed)));
        }
        let step = match story.status {
            Some(Status::Backlog) if story.file.is_none() => start(&placed),
            Some(Status::Backlog | Status::Draft) => set(&placed, Status::Ready.name()),
            Some(Status::Ready) => set(&placed, Status::InProgress.name()),
            Some(Status::InProgress) => set(&placed, Status::Review.name()),
            Some(Status::Review) => set(&placed, Status::Done.name()),
            _ => continue,
        };
        lenses.push((placed.line, step));
        if matches!(kind_of(document), Some(Artifact::Epics | Artifact::Prd)) {
            let insert = SprintJob {
                tracker: placed.tracker.clone(),
                id: Some(story.id.to_string()),
                step: Step::Insert,
            };
            lenses.push((placed.line, of_job("Insert before".to_owned(), insert)));
            lenses.push((placed.line, on_story(&placed, "Split".to_owned(), Step::Split)));
        }
    }
    lenses
}

fn start(placed: &StoryLine) -> Action {
    on_story(placed, format!("Start story {}", placed.story.id), Step::Start)
}

fn verify(placed: &StoryLine) -> Action {
    on_story(placed, format!("Verify story {}", placed.story.id), Step::Verify)
}

fn set(placed: &StoryLine, status: &str) -> Action {
    let step = Step::Set(Some(status.to_owned()));
    on_story(placed, format!("Set story {} to {status}", placed.story.id), step)
}

fn on_story(placed: &StoryLine, title: String, step: Step) -> Action {
    of_job(
        title,
        SprintJob { tracker: placed.tracker.clone(), id: Some(placed.name.clone()), step },
    )
}

fn of_job(title: String, job: SprintJob) -> Action {
    Action { title, job: Job::Sprint(job), is_prominent: false }
}
