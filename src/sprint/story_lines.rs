//! The stories that a document gives a line each: its title, their headings or their keys.

use camino::Utf8PathBuf;
use rustc_hash::FxHashMap;

use super::edit::renumber::Room;
use super::facts::{Artifact, kind_of};
use super::model::Story;
use super::read::{Planned, Sources, markdown};
use super::store::{Store, StoreKind};
use crate::language::Id;
use crate::project::{Document, Snapshot};
use crate::syntax::{Span, lines};

pub struct StoryLine {
    pub line: Span,
    pub story: Story,
    /// What the sprint commands know it by: its id, or its key or file where two share one.
    pub name: String,
    pub tracker: Option<Utf8PathBuf>,
}

pub fn story_lines(snapshot: &Snapshot, document: &Document) -> Vec<StoryLine> {
    let Some(kind) = kind_of(document) else { return Vec::new() };
    let sources = Sources::of(snapshot, document);
    let (sprint, planned) = (markdown::sprint(snapshot, &sources), Planned::of(snapshot, &sources));
    let span_of = |story: &Story| match kind {
        Artifact::Tracker => {
            Some(story.key.as_ref().filter(|_| sources.key() == document.path)?.1.key)
        }
        Artifact::Story => {
            Some(story.file.as_ref().filter(|it| it.document.path == document.path)?.span())
        }
        _ => {
            let entry = planned.stories.get(&story.number?).filter(|it| it.is_binding)?;
            let is_current = story.key.is_some() || entry.item.status.is_none();
            (is_current && entry.document.path == document.path).then_some(entry.item.span)
        }
    };
    let mut counts = FxHashMap::<&str, usize>::default();
    sprint.stories.iter().for_each(|story| *counts.entry(&story.id).or_default() += 1);
    let placed = |story: &Story| {
        let line = lines::line_at(document.text(), span_of(story)?.start);
        let name = if counts[&*story.id] > 1 { story.unique_name() } else { &story.id }.to_owned();
        Some(StoryLine { line, story: story.clone(), name, tracker: sources.tracker.clone() })
    };
    let mut all: Vec<_> = sprint.stories.iter().filter_map(placed).collect();
    all.sort_by_key(|it| it.line);
    all.dedup_by_key(|it| it.line);
    all
}

/// The words that the stories of a document can be set to.
pub fn statuses_in(snapshot: &Snapshot, document: &Document) -> Vec<String> {
    let sources = Sources::of(snapshot, document);
    let (project, path) = (sources.project.clone(), sources.tracker.clone());
    super::edit::statuses(snapshot, &Store { project, path, kind: StoreKind::Markdown(sources) })
}

/// The id for a new story after `id`: the next number, or a letter if started work has that.
pub fn id_after(snapshot: &Snapshot, document: &Document, id: Id) -> Option<String> {
    Room::id_after(snapshot, &Sources::of(snapshot, document), id).map(|it| it.to_string())
}
