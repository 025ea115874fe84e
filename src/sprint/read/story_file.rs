//! Tells a story from the files that are only named after it.

use std::cmp::Reverse;
use std::ops::Deref;
use std::sync::Arc;

use camino::Utf8Path;

use super::tracker_file::TrackerFile;
use super::{Catalog, classify, titles};
use crate::language::{Id, Status, WrittenId};
use crate::links::Folders;
use crate::project::{Document, FileInfo, Query, Snapshot};
use crate::sprint::facts::Artifact;
use crate::sprint::model::StoryText;
use crate::syntax::Format;

/// A file with a story's id that shows a story's title or a status.
#[derive(Clone, Debug)]
pub struct StoryFile {
    pub id: Id,
    pub text: StoryText,
    /// Otherwise it is a story only if a tracker key is its very name.
    pub is_sure: bool,
    is_among_stories: bool,
    is_archived: bool,
}

impl Deref for StoryFile {
    type Target = StoryText;

    fn deref(&self) -> &StoryText {
        &self.text
    }
}

impl Query for StoryFile {
    type Value = Option<Self>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Option<Self> {
        Self::of(snapshot, snapshot.document(path)?)
    }
}

impl StoryFile {
    pub fn at(snapshot: &Snapshot, path: &Utf8Path) -> Option<Self> {
        snapshot.get::<Self>(path)
    }

    /// `exclude` keeps a file from being checked. Its key in the tracker still names it.
    pub fn even_if_excluded(
        snapshot: &Snapshot,
        project: &Utf8Path,
        path: &Utf8Path,
    ) -> Option<Self> {
        if snapshot.place(path).is_some() {
            return Self::at(snapshot, path);
        }
        let place = Arc::new(FileInfo::new(Artifact::Story, Format::Markdown, project, project));
        Self::of(snapshot, Arc::new(Document::new(path, place, snapshot.source(path).ok()?)))
    }

    fn of(snapshot: &Snapshot, document: Arc<Document>) -> Option<Self> {
        let text = StoryText::of(snapshot, document)?;
        let (document, record) = (&text.document, text.head());
        let readings = WrittenId::in_name(document.file_name());
        let titled = record.title.map(|title| title.id);
        let agreed = titled.filter(|id| readings.iter().any(|it| it.id == *id));
        let id = agreed.or(readings.last().map(|it| it.id)).or(titled)?;

        let folders = Folders::of(snapshot, &document.place.project);
        let is_located = |tracker: &TrackerFile| {
            tracker.stories != folders.project && document.path.starts_with(&tracker.stories)
        };
        let is_among_stories = classify::is_among_stories(snapshot, &folders, &document.path)
            || Catalog::of(snapshot, &folders.project).trackers.iter().any(is_located);
        let has_status = text.status().is_some();
        let is_sure = if id.has_series() || id.depth() == 1 {
            let is_ticket = text.stem().starts_with(char::is_uppercase);
            titled == Some(id) || has_status && is_ticket && !text.record().criteria.is_empty()
        } else if titled.is_some() {
            is_among_stories || text.has_criteria()
        } else {
            is_among_stories && (has_status || text.has_criteria())
                || text.stem().ends_with(".story")
        };
        let is_archived = classify::is_archived(&folders.project, &document.path);
        (is_sure || has_status).then_some(Self { id, text, is_sure, is_among_stories, is_archived })
    }

    /// Whether it has criteria, and whether it has tasks. A spec needs neither.
    fn parts(&self) -> [bool; 2] {
        let record = self.record();
        [record.has_criteria, record.has_ticked_tasks || !record.open_tasks.is_empty()]
            .map(|has| has || self.is_spec())
    }

    /// Whether it only adds to the name of `other`, as `2.1.story-notes.md` and `2-1-login.brief.md` do.
    fn is_named_after(&self, other: &Self) -> bool {
        let rest = self.stem().strip_prefix(other.stem());
        let is_suffix = |rest: &str| rest.starts_with('.') || other.stem().ends_with(".story");
        rest.is_some_and(|rest| {
            rest.starts_with(['.', '-', '_']) && (is_suffix(rest) || self.parts() != [true; 2])
        })
    }

    /// Whether it is called `.story.md`, and whether a mark parts the id and the title of its heading.
    /// One workflow writes all of a team's stories, and so in one way.
    fn habit(&self) -> (bool, bool) {
        let mark = self.record().title.map(|it| &self.document.text()[it.span.end..it.title.start]);
        (
            self.stem().ends_with(".story"),
            self.is_spec() || mark.is_some_and(|it| !it.trim().is_empty()),
        )
    }

    /// Puts the files of one id in order: the story first, and its companions after it.
    pub fn rank(files: Vec<Self>) -> Vec<Self> {
        let key = |file: &Self| {
            let doubts = [
                file.is_archived,
                file.statuses.is_empty(),
                files.iter().any(|other| file.is_named_after(other)),
                file.parts() == [false; 2],
                file.status() == Some(Status::Closed),
                !file.is_among_stories,
                !file.habit().0,
                !file.habit().1,
                file.is_spec(),
                file.record().title.is_none(),
                file.parts() != [true; 2],
            ];
            (doubts, file.stem().len())
        };
        if files.len() < 2 {
            return files;
        }
        let mut ranked = files.clone();
        ranked.sort_by_cached_key(key);
        let specs = (0..ranked.len()).filter(|&index| ranked[index].outranks(&ranked[0]));
        if let Some(spec) =
            specs.min_by_key(|&index| Reverse(ranked[index].attempt_after(&ranked[0])))
        {
            ranked[..=spec].rotate_right(1);
        }
        ranked
    }

    /// The `-2` that a build adds when the name of its spec is taken.
    fn attempt_after(&self, first: &Self) -> Option<u8> {
        self.stem().strip_prefix(first.stem())?.strip_prefix('-')?.parse().ok()
    }

    /// A build records its work in a spec of its own, beside a draft or the spec of an earlier build.
    pub fn outranks(&self, other: &Self) -> bool {
        let has_begun = self.status().is_some_and(|it| !it.is_unbegun() && !it.is_shelved());
        self.is_spec()
            && !self.is_archived
            && has_begun
            && (other.standing().is_some_and(Status::is_unbegun)
                || self.attempt_after(other).is_some())
    }

    /// Whether it is another story than `first`, and not a copy, a companion or a spec of it.
    pub fn is_rival_of(&self, first: &Self) -> bool {
        let is_whole = self.record().title.is_some()
            && self.status().is_some_and(|it| it != Status::Closed)
            && self.parts().into_iter().zip(first.parts()).all(|(own, theirs)| own || !theirs);
        is_whole
            && (self.parts() == [true; 2] || self.habit() == first.habit())
            && !self.is_spec()
            && !first.is_spec()
            && !self.is_archived
            && self.is_among_stories == first.is_among_stories
            && !self.is_named_after(first)
            && titles::plain(self.title()) != titles::plain(first.title())
    }
}
