//! Tells a story from the plans and reports that are named after it.

use std::sync::Arc;

use camino::Utf8Path;

use super::classify;
use crate::language::{Id, Status, WrittenId};
use crate::project::{Document, Edit, Plan, Query, Snapshot, settings};
use crate::sprint::facts::story::Story;
use crate::sprint::facts::{Stated, details};
use crate::sprint::likeness::{self, Likeness};
use crate::syntax::Span;

/// A file whose text shows that it is a story.
#[derive(Clone, Debug)]
pub struct StoryFile {
    pub id: Id,
    pub document: Arc<Document>,
    /// The body's, then the front matter's, with the meanings that the team declares.
    pub statuses: Vec<Stated>,
    /// Otherwise it is a story only if a tracker key is its very name.
    pub is_sure: bool,
}

impl Query for StoryFile {
    type Value = Option<Self>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Option<Self> {
        let document = snapshot.document(path)?;
        let (story, text) = (&details(&document)?.story, document.text());
        let readings = WrittenId::in_name(document.file_name());
        let titled = story.title.and_then(|title| readings.iter().find(|it| it.id == title.id));
        let id = titled.or(readings.last())?.id;
        let settings = settings::governing(snapshot, document.folder());
        let statuses: Vec<_> =
            story.statuses.iter().map(|it| it.as_declared(text, &settings)).collect();
        let (has_title, has_status) =
            (story.title.is_some(), statuses.iter().any(|it| it.status.is_some()));
        let stem = path.file_stem()?;
        let is_companion = classify::is_only_about(likeness::slug(stem))
            || (classify::ends_like_a_companion(stem)
                && story.title.is_some_and(|it| classify::is_only_about(&text[it.title])));
        let is_sure = if is_companion {
            has_title && has_status && !story.criteria.is_empty()
        } else if id.has_series() || id.depth() == 1 {
            titled.is_some()
                || (has_status
                    && !story.criteria.is_empty()
                    && stem.starts_with(char::is_uppercase))
        } else {
            has_title || (has_status && classify::is_among_stories(&document.place.project, path))
        };
        (is_sure || has_status).then_some(Self { id, document, statuses, is_sure })
    }
}

impl StoryFile {
    pub fn at(snapshot: &Snapshot, path: &Utf8Path) -> Option<Self> {
        snapshot.get::<Self>(path)
    }

    pub fn story(&self) -> &Story {
        &details(&self.document).expect("`compute` saw its details").story
    }

    pub fn stem(&self) -> &str {
        self.document.path.file_stem().unwrap_or_default()
    }

    pub fn title(&self) -> &str {
        let summary = &self.document.facts.summary;
        let after_id =
            summary.split_once([':', '：']).filter(|(lead, _)| lead.ends_with(char::is_numeric));
        let written = self.story().title.map(|it| &self.document.text()[it.title]);
        written.or(after_id.map(|(_, title)| title.trim())).unwrap_or(summary)
    }

    pub fn stated(&self) -> Option<Stated> {
        self.statuses.iter().find(|it| it.status.is_some()).or(self.statuses.first()).copied()
    }

    pub fn status(&self) -> Option<Status> {
        self.stated()?.status
    }

    /// Its status; or backlog, if it gives none and shows no work.
    pub fn standing(&self) -> Option<Status> {
        let is_untouched = self.statuses.is_empty() && !self.story().has_ticked_tasks;
        self.status().or(is_untouched.then_some(Status::Backlog))
    }

    /// Those that a new status replaces: the known ones, if it has any.
    pub fn stated_words(&self) -> impl Iterator<Item = &Stated> {
        self.statuses.iter().filter(|it| it.status.is_some() || self.status().is_none())
    }

    /// Changes each status word, and nothing around it.
    pub fn restate(&self, status: Status) -> Plan {
        let mut plan = Plan::default();
        for stated in self.stated_words() {
            let word = status.spelt_like(&self.document.text()[stated.span]);
            plan.edit(&self.document.path, Edit::replace(stated.span, word));
        }
        plan
    }

    /// Where to report on the story as a whole.
    pub fn span(&self) -> Span {
        self.story().title.map(|it| it.span).or(self.stated().map(|it| it.span)).unwrap_or_default()
    }

    /// A build spec, which BMad 6.12 writes in place of a story.
    pub fn is_spec(&self) -> bool {
        self.stem().starts_with("spec")
    }

    pub fn may_be_a_companion(&self) -> bool {
        classify::ends_like_a_report(self.stem())
            || classify::is_like_a_sequel(self.stem())
            || classify::has_companion_suffix(self.stem())
            || classify::is_about_a_story(likeness::slug(self.stem()))
            || (classify::ends_like_a_companion(self.stem()) && self.story().criteria.is_empty())
    }

    fn is_retired(&self) -> bool {
        self.status() == Some(Status::Closed)
            || classify::is_archived(&self.document.place.project, &self.document.path)
    }

    /// Of several files with one id, the story has the lowest.
    pub fn rank(&self) -> impl Ord + use<> {
        let story = self.story();
        let doubts = [
            self.may_be_a_companion(),
            self.statuses.is_empty(),
            self.is_retired(),
            self.is_spec(),
            story.title.is_none(),
            story.criteria.is_empty(),
        ];
        (doubts, self.document.path.as_str().len())
    }

    /// How like `title`, or a slug, its own title or name is.
    pub fn likeness(&self, title: &str) -> Likeness {
        let by_title = likeness::of(self.title(), title);
        let slug = likeness::slug(self.stem());
        let has_words = slug.trim_end_matches("story").contains(char::is_alphabetic);
        // A slug of one word is too short to differ by itself, and must not outvote the title.
        if !has_words || (by_title == Likeness::Different && !likeness::share_a_word(slug, title)) {
            return by_title;
        }
        let by_slug = likeness::of(slug, title);
        // A title in another script says nothing either way.
        if likeness::share_a_word(self.title(), title) { by_title.max(by_slug) } else { by_slug }
    }

    /// Whether it is another story than `first`, and not a copy, a report or a spec of it.
    pub fn is_rival_of(&self, first: &Self) -> bool {
        let is_whole = self.story().title.is_some() && self.status().is_some();
        let has_parts = !self.story().criteria.is_empty() || first.story().criteria.is_empty();
        is_whole
            && has_parts
            && !self.is_spec()
            && !self.may_be_a_companion()
            && !self.is_retired()
            && self.likeness(first.title()) != Likeness::Same
    }

    /// Whether no status that the file gives can stand beside the tracker's.
    pub fn disagrees_with(&self, tracked: Status) -> bool {
        let agrees = |own: Status| match (own, tracked) {
            _ if own.is_aside() || tracked.is_aside() => true,
            (Status::Draft, Status::Backlog | Status::Ready) | (Status::Backlog, Status::Draft) => {
                true
            }
            // A build moves its spec one step further than the tracker.
            (Status::Ready, Status::Backlog)
            | (Status::Review, Status::InProgress)
            | (Status::Done, Status::Review) => self.is_spec(),
            _ => own == tracked,
        };
        self.status().is_some() && !self.statuses.iter().filter_map(|it| it.status).any(agrees)
    }
}
