//! Tells a story from the plans and reports that are named after it.

use std::sync::Arc;

use camino::Utf8Path;

use super::facts::story::Story;
use super::facts::{Id, Status, Written};
use super::{classify, details};
use crate::project::{Document, Snapshot};
use crate::syntax::Span;

/// A file whose text shows that it is a story.
#[derive(Clone, Debug)]
pub struct StoryFile {
    pub id: Id,
    pub document: Arc<Document>,
}

fn is_companion(path: &Utf8Path) -> bool {
    classify::is_only_about(&path.file_stem().unwrap_or_default().to_lowercase(), "story")
}

impl StoryFile {
    pub fn at(snapshot: &Snapshot, path: &Utf8Path) -> Option<Self> {
        Option::clone(&snapshot.derive(path, || Self::read(snapshot.document(path)?)))
    }

    /// Whether the name alone shows which story this is.
    pub(super) fn is_plainly_named(project: &Utf8Path, path: &Utf8Path) -> bool {
        let readings = Written::in_name(path.file_name().unwrap_or_default());
        readings.len() == 1 && !is_companion(path) && classify::is_among_stories(project, path)
    }

    fn read(document: Arc<Document>) -> Option<Self> {
        let story = &details(&document)?.story;
        let readings = Written::in_name(document.file_name());
        let titled = story.title.and_then(|title| readings.iter().find(|it| it.id == title.id));
        let id = titled.or(readings.last())?.id;
        let is_story = match is_companion(&document.path) {
            true => story.title.is_some() && story.status().is_some() && !story.criteria.is_empty(),
            false => {
                story.title.is_some()
                    || (story.status().is_some()
                        && classify::is_among_stories(&document.place.project, &document.path))
            }
        };
        is_story.then_some(Self { id, document })
    }

    pub fn story(&self) -> &Story {
        &details(&self.document).expect("`read` saw its details").story
    }

    pub fn title(&self) -> &str {
        let written = self.story().title.map(|it| &self.document.text()[it.title]);
        written.unwrap_or(&self.document.facts.summary)
    }

    /// The file's name, if it is a tracker key. BMad finds a story's file by its key.
    pub fn key(&self) -> Option<String> {
        let stem = self.document.path.file_stem()?;
        stem.starts_with(&format!("{}-", self.id.dashed())).then(|| stem.to_owned())
    }

    /// Where to report on the story as a whole.
    pub fn span(&self) -> Span {
        let story = self.story();
        story.title.map(|it| it.span).or(story.stated().map(|it| it.span)).unwrap_or_default()
    }

    /// A build spec, which BMad 6.12 writes in place of a story.
    pub(super) fn is_spec(&self) -> bool {
        self.document.file_name().starts_with("spec")
    }

    /// Whether no status that the file gives can stand beside the tracker's.
    pub fn disagrees_with(&self, tracked: Status) -> bool {
        let agrees = |own| match (own, tracked) {
            (Status::Blocked | Status::Closed, _) | (_, Status::Blocked | Status::Closed) => true,
            (Status::Draft, Status::Backlog | Status::Ready) => true,
            // A build moves its spec one step further than the tracker.
            (Status::Ready, Status::Backlog)
            | (Status::Review, Status::InProgress)
            | (Status::Done, Status::Review) => self.is_spec(),
            _ => own == tracked,
        };
        self.story().status().is_some()
            && !self.story().statuses.iter().filter_map(|it| it.status).any(agrees)
    }
}
