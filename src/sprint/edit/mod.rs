//! The commands that change a sprint. Each takes a `place`: a tracker's file, or the folder that it
//! runs in. Ids and statuses are given as a user types them.

mod file_name;
mod insert;
mod layout;
pub mod new_rows;
mod pick;
pub mod proposal;
pub mod renumber;
mod spec;
mod stamp;
mod start;
mod status;
mod story_list;
mod sync;
mod tickets;

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use camino::Utf8Path;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::stamp::stamp;
use super::facts::ticket_words::Words;
use super::model::{Membership, Sprint, Story, Target};
use super::read::tickets::LIST_FILE;
use super::store::{Store, StoreKind};
use crate::language::Status;
use crate::project::Snapshot;
use crate::write::{Outcome, WouldOverwrite};

/// The title of a story that the user is yet to name.
pub const UNTITLED: &str = "Untitled";

/// Whose status stands where a story and its tracker disagree.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Side {
    Tracker,
    Stories,
}

fn open(snapshot: &Snapshot, place: &Utf8Path) -> Result<(Store, Arc<Sprint>)> {
    let store = Store::at(snapshot, place)?;
    let sprint = store.sprint(snapshot)?;
    Ok((store, sprint))
}

/// The words that the stories of a store can be set to.
pub fn statuses(snapshot: &Snapshot, store: &Store) -> Vec<String> {
    let owned = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    match &store.kind {
        StoreKind::Markdown(sources) => status::words(snapshot, sources),
        StoreKind::List(_) => owned(&story_list::STATUSES.map(|(_, word)| word)),
        StoreKind::Tickets(..) => owned(Words::STATUSES.known),
    }
}

/// Adds the epics and stories that the tracker lacks, and settles drift in favour of `from`.
pub fn sync(snapshot: &Snapshot, place: &Utf8Path, from: Option<Side>) -> Result<Outcome> {
    let message = match open(snapshot, place)?.0.kind {
        StoreKind::Markdown(sources) => return sync::sync(snapshot, &sources, from),
        StoreKind::List(_) => {
            "Nothing to sync: stories are listed once, and each spec holds its own status"
        }
        StoreKind::Tickets(..) => {
            "Nothing to sync: tickets are listed once, and each plan holds its own status"
        }
    };
    Ok(Outcome { message: message.to_owned(), ..Outcome::default() })
}

/// Changes a status wherever it is kept.
pub fn set(snapshot: &Snapshot, place: &Utf8Path, id: &str, status: &str) -> Result<Outcome> {
    let ((store, sprint), id, status) = (open(snapshot, place)?, id.trim(), status.trim());
    match &store.kind {
        StoreKind::Markdown(sources) => status::set(snapshot, sources, id, status),
        StoreKind::List(_) => story_list::set(&sprint, sprint.find_story(id)?, status),
        StoreKind::Tickets(top, tree) => match sprint.find(id)? {
            Target::Story(index) if index >= tree.tickets.len() => {
                story_list::set(&sprint, index, status)
            }
            target => tickets::mark::set(snapshot, top, tree, target, status),
        },
    }
}

/// Writes a story's file from what the plan says of it. With no `id`, that of the next story with none.
pub fn start(snapshot: &Snapshot, place: &Utf8Path, id: Option<&str>) -> Result<Outcome> {
    let (store, sprint) = open(snapshot, place)?;
    let index = match id {
        Some(id) => sprint.find_story(id)?,
        None => sprint.next_to_start().with_context(|| nothing_to_start(&sprint))?,
    };
    let mut outcome = match &store.kind {
        StoreKind::Markdown(sources) => start::start(snapshot, sources, &sprint, index),
        StoreKind::List(list) => story_list::start(snapshot, list, &sprint, index),
        StoreKind::Tickets(_, tree) if index < tree.tickets.len() => {
            tickets::leaf::start(snapshot, tree, index)
        }
        StoreKind::Tickets(..) => Err(no_ticket(&sprint.stories[index])),
    }?;
    outcome.message.extend(sprint.waiting(index).map(|it| format!("\nWarning: {it}")));
    Ok(outcome)
}

/// The refusal for what stands in a ticket tree's sprint beside its tickets.
fn no_ticket(story: &Story) -> anyhow::Error {
    match story.file {
        Some(_) => anyhow!("{} is a plan that belongs to no ticket", story.id),
        None => anyhow!("{} is an initiative; name its own tracker", story.id),
    }
}

fn nothing_to_start(sprint: &Sprint) -> String {
    let unwritten = |membership| {
        sprint
            .stories
            .iter()
            .position(|it| it.membership == membership && it.file.is_none() && it.is_unbegun())
    };
    match (unwritten(Membership::Counted), unwritten(Membership::Untracked)) {
        (Some(index), _) => {
            let why = sprint
                .waiting(index)
                .unwrap_or_else(|| format!("story {} is blocked", sprint.stories[index].id));
            format!("no story is ready to start: {why}")
        }
        (_, Some(index)) => format!(
            "no tracked story is ready to start; name one, such as {}",
            sprint.stories[index].id
        ),
        _ => "no story is ready to start: each has a file or has begun".to_owned(),
    }
}

/// Adds a story at the place of `id`. `force` lets work that has begun be renumbered.
pub fn insert(
    snapshot: &Snapshot,
    place: &Utf8Path,
    id: &str,
    title: &str,
    force: bool,
) -> Result<Outcome> {
    let ((store, sprint), id, title) = (open(snapshot, place)?, id.trim(), &one_line(title)?);
    let outcome = match &store.kind {
        StoreKind::Markdown(sources) => return insert::insert(snapshot, sources, id, title, force),
        StoreKind::List(list) => story_list::insert(snapshot, list, &sprint, id, title),
        StoreKind::Tickets(_, tree) => tickets::entries::insert(tree, &sprint, id, title),
    };
    Ok(refactoring(snapshot, &store, outcome?))
}

/// Of several titles, the story takes the first. With one, it keeps its own.
pub fn split(
    snapshot: &Snapshot,
    place: &Utf8Path,
    id: &str,
    titles: &[String],
    force: bool,
) -> Result<Outcome> {
    ensure!(!titles.is_empty(), "give the title of at least one part");
    let titles = titles.iter().map(|it| one_line(it)).collect::<Result<Vec<_>>>()?;
    let (store, sprint) = open(snapshot, place)?;
    let index = sprint.find_story(id)?;
    if !force && titles.len() > 1 && sprint.stories[index].status == Some(Status::Done) {
        let id = &sprint.stories[index].id;
        let why = format!(
            "story {id} is `done`, and would get another title; give one title to keep its own"
        );
        return Err(WouldOverwrite(why).into());
    }
    let outcome = match &store.kind {
        StoreKind::Markdown(sources) => {
            return insert::split(snapshot, sources, &sprint.stories[index], &titles, force);
        }
        StoreKind::List(list) => story_list::split(snapshot, list, &sprint, index, &titles),
        StoreKind::Tickets(_, tree) if index < tree.tickets.len() => {
            tickets::entries::split(tree, &sprint, index, &titles)
        }
        StoreKind::Tickets(..) => Err(no_ticket(&sprint.stories[index])),
    };
    Ok(refactoring(snapshot, &store, outcome?))
}

pub fn renumber(snapshot: &Snapshot, place: &Utf8Path, from: &str, to: &str) -> Result<Outcome> {
    let store = Store::at(snapshot, place)?;
    match &store.kind {
        StoreKind::Markdown(sources) => renumber::within(snapshot, sources, from, to),
        StoreKind::List(list) => {
            let outcome =
                story_list::renumber(snapshot, list, &*store.sprint(snapshot)?, from, to.trim())?;
            Ok(refactoring(snapshot, &store, outcome))
        }
        StoreKind::Tickets(..) => bail!(
            "ticket ids are permanent, since plans, commits and trackers name them; to change the \
             build order, move the tables in {LIST_FILE}"
        ),
    }
}

/// Has links follow the headings that a change rewords, and the proof refuse what else it breaks.
fn refactoring(snapshot: &Snapshot, store: &Store, mut outcome: Outcome) -> Outcome {
    renumber::follow_references(snapshot, &store.project, &mut outcome.plan);
    outcome.plan.is_refactoring = true;
    outcome
}

fn one_line(title: &str) -> Result<String> {
    ensure!(title.contains(char::is_alphanumeric), "a title needs a word");
    let words = title.split(|c: char| c.is_whitespace() || c.is_control());
    Ok(words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" "))
}
