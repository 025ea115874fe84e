//! All that an agent needs for one story, and no more.

mod cited;
mod fit;
mod markdown;
mod part;
mod plans;

use anyhow::{Context as _, Result};
use camino::Utf8Path;
use serde::Serialize;

use self::part::{Gathered, Part, PartKind, Unresolved};
use super::tracker::{self, Board, Story};
use crate::language::Id;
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
    story: Story,
    prerequisites: Vec<Story>,
    parts: Vec<Part>,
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
    let project = tracker::project_at(snapshot, place)?;
    let snapshot = &snapshot.afresh().confined(&project);
    let tracker = tracker::at(snapshot, place)?;
    let board = tracker.board(snapshot)?;
    let story = match id {
        Some(id) => find(&board, id).with_context(|| no_such_story(&board, id))?,
        None => board.next.as_ref().context("no story is next; name one by its id")?,
    };

    let mut gathered = Gathered::new(snapshot, &project);
    let telling = plans::add_story(&mut gathered, &*tracker, story)?;
    let goal = plans::add_epic_goal(&mut gathered, &*tracker, &board, story);
    for passage in &telling {
        cited::add_citations(&mut gathered, passage);
    }
    let planned = tracker.planned(snapshot, &story.id, false);
    let plan = planned.and_then(|it| snapshot.document(&it.path));
    // Many plans give requirements only to the epic.
    if !cited::add_requirements(&mut gathered, &telling, plan.as_deref()) {
        cited::add_requirements(&mut gathered, goal.as_slice(), plan.as_deref());
    }
    for path in &snapshot.get::<Homes>(&project).always_loaded {
        gathered.add(PartKind::AlwaysLoaded, "Always loaded", path, None);
    }
    plans::add_handover(&mut gathered, &board, story);

    let context = StoryContext {
        story: story.clone(),
        prerequisites: story
            .prerequisites
            .iter()
            .filter_map(|id| find(&board, id))
            .cloned()
            .collect(),
        parts: Vec::new(),
        unresolved: gathered.unresolved,
        cut: Vec::new(),
        unnamed: 0,
    };
    fit::within(max_bytes, &context, gathered.parts, |context| match form {
        Form::Markdown => markdown::render(context),
        Form::Json => format!("{}\n", serde_json::json!(context)),
    })
}

fn stories(board: &Board) -> impl Iterator<Item = &Story> {
    board.epics.iter().flat_map(|epic| &epic.stories)
}

/// By its tracker key, or its id in any spelling.
fn find<'a>(board: &'a Board, typed: &str) -> Option<&'a Story> {
    let id = Id::parse(typed).map(|id| id.to_string());
    let is_named = |it: &&Story| it.id == typed || it.key.as_deref() == Some(typed);
    stories(board).find(is_named).or_else(|| stories(board).find(|it| Some(&it.id) == id.as_ref()))
}

fn no_such_story(board: &Board, typed: &str) -> String {
    if Id::parse(typed).is_some_and(|id| board.untracked.contains(&id.to_string())) {
        return format!("story {typed} is not in the tracker; `callsheet sprint sync` adds it");
    }
    format!("there is no story `{typed}`; `callsheet sprint status` lists them")
}
