//! All that an agent needs for one story, and no more.

mod cited;
mod design;
mod entry;
mod fit;
mod markdown;
mod open_items;
mod part;
mod plans;

use anyhow::{Context as _, Result};
use camino::Utf8Path;
use serde::Serialize;

use self::entry::Planning;
use self::part::{Gathered, Part, PartKind, Unresolved};
use super::model::Target;
use super::report::StoryRow;
use super::store::{self, Store, StoreKind};
use crate::language::Status;
use crate::project::{Homes, Snapshot};

pub const DEFAULT_MAX_BYTES: usize = 32 << 10;

#[derive(Clone, Copy)]
pub enum Form {
    Markdown,
    Json,
}

/// Paths are from the project.
#[derive(Clone, Serialize)]
struct StoryContext {
    story: StoryRow,
    prerequisites: Vec<StoryRow>,
    parts: Vec<Part>,
    /// Where to look further: the PRD, the architecture and the UX design.
    plans: Vec<String>,
    unresolved: Vec<Unresolved>,
    /// What was left out for size, the most useful first.
    cut: Vec<Part>,
    /// How many entries of `unresolved` and `cut` there was no room to name.
    unnamed: usize,
}

/// The context of the story `id`, or of the next one, in at most `max_bytes`. `place` is a
/// tracker's file, or the folder that the command runs in.
pub fn of_story(
    snapshot: &Snapshot,
    place: &Utf8Path,
    id: Option<&str>,
    form: Form,
    max_bytes: usize,
) -> Result<String> {
    let project = store::project_at(snapshot, place)?;
    let snapshot = &snapshot.reloaded().confined(&project);
    let store = Store::at(snapshot, place)?;
    let mut sprint = store.sprint(snapshot)?;
    let index = match id {
        Some(id) => sprint.find_story(id)?,
        None => sprint.next().context("no story is next; name one by its id")?,
    };
    // JSON also gives the prerequisites of each prerequisite.
    if matches!(form, Form::Json) || sprint.stories[index].status.is_some_and(Status::is_finished) {
        sprint = store.sprint_with_all_waits(snapshot)?;
    }
    let mut gathered = Gathered::new(snapshot, &project);
    let Planning { story, label, epic } =
        entry::by_title(&mut gathered, &store, &sprint, &sprint.stories[index]);
    let story = &story;
    let telling = plans::add_story(&mut gathered, &store, (index, story), &label)?;
    let goal = epic.and_then(|(id, entry)| plans::add_epic_goal(&mut gathered, &id, entry));
    for passage in &telling {
        cited::add_citations(&mut gathered, passage);
    }
    if let Some(file) = &story.file {
        cited::add_context_files(&mut gathered, &file.document);
    }
    // A ticket leaves its sources to its epic.
    if let (StoreKind::Tickets(..), Some(goal)) = (&store.kind, &goal) {
        cited::add_citations(&mut gathered, goal);
    }
    // An initiative's constraints bind each of its tickets.
    if let StoreKind::Tickets(top, _) = &store.kind
        && let Some(envelope) = snapshot.document(&top.envelope())
    {
        gathered.add_outline(&envelope, 24);
    }
    design::add_architecture(&mut gathered);
    design::add_epic_context(&mut gathered, &store, &sprint, story);
    open_items::add(&mut gathered, &store, story);
    let plan = story.entry.as_ref().and_then(|it| snapshot.document(&it.path));
    // Many plans give requirements only to the epic.
    if !cited::add_requirements(&mut gathered, &telling, plan.as_deref()) {
        cited::add_requirements(&mut gathered, goal.as_slice(), plan.as_deref());
    }
    for path in &snapshot.get::<Homes>(&project).always_loaded {
        gathered.add(PartKind::AlwaysLoaded, "Always loaded", path, None);
    }
    plans::add_handover(&mut gathered, &sprint, index);

    let prerequisites =
        sprint.waits_of(Target::Story(index)).iter().filter_map(|wait| match wait.on? {
            Target::Story(on) => Some(StoryRow::of(&sprint, on)),
            Target::Epic(_) => None,
        });
    let context = StoryContext {
        story: StoryRow { title: story.title.clone(), ..StoryRow::of(&sprint, index) },
        prerequisites: prerequisites.collect(),
        parts: Vec::new(),
        plans: design::plans(&gathered),
        unresolved: gathered.unresolved,
        cut: Vec::new(),
        unnamed: 0,
    };
    fit::within(max_bytes, &context, gathered.parts, |context| match form {
        Form::Markdown => markdown::render(context),
        Form::Json => format!("{}\n", serde_json::json!(context)),
    })
}
