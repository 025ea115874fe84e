//! The file that a story's work is recorded in: a story file, a build spec or a ticket's plan.

use std::sync::Arc;

use crate::language::Status;
use crate::project::{Document, Edit, Facts, Plan, Snapshot, settings};
use crate::sprint::facts::story::Record;
use crate::sprint::facts::{Stated, opening};
use crate::syntax::Span;

#[derive(Clone, Debug)]
pub struct StoryText {
    pub document: Arc<Document>,
    /// The body's, then the front matter's, with the meanings that the team declares.
    pub statuses: Vec<Stated>,
    opening: Arc<Facts>,
}

impl StoryText {
    /// `None` unless the document is of a kind that can hold a story.
    pub fn of(snapshot: &Snapshot, document: Arc<Document>) -> Option<Self> {
        let settings = settings::governing(snapshot, document.folder());
        let opening = opening::of(&document);
        let stated = Record::among(&opening)?.statuses.iter();
        let statuses = stated.map(|it| it.as_declared(document.text(), &settings)).collect();
        Some(Self { document, statuses, opening })
    }

    pub fn record(&self) -> &Record {
        Record::of(&self.document).expect("`of` saw its record")
    }

    /// As much of the record as gives the title. It costs no parse of the whole text.
    pub fn head(&self) -> &Record {
        Record::among(&self.opening).expect("`of` saw its record")
    }

    pub fn has_criteria(&self) -> bool {
        self.head().has_criteria || self.record().has_criteria
    }

    pub fn title(&self) -> &str {
        let (record, summary) = (self.head(), &self.opening.summary);
        let span = record.title.map(|item| item.title).or(record.declared_title);
        let title = span.map_or(&**summary, |span| &self.document.text()[span]);
        let is_id = |lead: &str| {
            lead.len() < 16 && lead.contains(char::is_numeric)
                || crate::language::is(|it| it.story, lead)
        };
        match title.split_once([':', '：']) {
            Some((lead, rest)) if record.title.is_none() && is_id(lead) => rest.trim(),
            _ => title,
        }
    }

    /// A build spec, which BMad 6.8 and later write in place of a story.
    pub fn is_spec(&self) -> bool {
        self.head().is_spec || self.stem().starts_with("spec")
    }

    /// The status as it is written; empty if there is none.
    pub fn word(&self) -> &str {
        self.stated().map_or("", |stated| &self.document.text()[stated.span])
    }

    /// How the file belies `status`, which is its own or its tracker's.
    pub fn contradiction(&self, status: Status) -> Option<String> {
        let own: Vec<_> = self.statuses.iter().filter_map(|stated| stated.status).collect();
        let belies = |own: &Status| match own {
            _ if *own == status => false,
            Status::Done => !(self.is_spec() && status == Status::Review),
            _ => own.is_aside() || status.is_unbegun() && !own.is_unbegun(),
        };
        if status.is_finished() || status.is_aside() {
            None
        } else if let Some(own) = own.into_iter().find(belies) {
            Some(format!("its file says {}", own.name()))
        } else if status.is_unbegun() && self.is_all_ticked() {
            Some("all its tasks are ticked".to_owned())
        } else {
            None
        }
    }

    pub fn is_all_ticked(&self) -> bool {
        self.record().has_ticked_tasks && self.record().open_tasks.is_empty()
    }

    pub fn stem(&self) -> &str {
        self.document.path.file_stem().unwrap_or_default()
    }

    pub fn stated(&self) -> Option<Stated> {
        self.statuses.iter().find(|it| it.status.is_some()).or(self.statuses.first()).copied()
    }

    pub fn status(&self) -> Option<Status> {
        self.stated()?.status
    }

    /// Its status; or backlog, if it gives none and shows no work.
    pub fn standing(&self) -> Option<Status> {
        let is_untouched = self.statuses.is_empty() && !self.record().has_ticked_tasks;
        self.status().or(is_untouched.then_some(Status::Backlog))
    }

    /// Those that a new status replaces: the known ones, if it has any.
    pub fn stated_words(&self) -> impl Iterator<Item = &Stated> {
        self.statuses.iter().filter(|it| it.status.is_some() || self.status().is_none())
    }

    /// Changes each status word.
    pub fn restate(&self, status: Status) -> Plan {
        let mut plan = Plan::default();
        for stated in self.stated_words() {
            let word = status.spelt_like(&self.document.text()[stated.span]);
            plan.edit(&self.document.path, self.reword(stated, status, word));
        }
        plan
    }

    /// Puts `word` for a status. Nothing around it changes, but a story that is reopened loses its tick.
    pub fn reword(&self, stated: &Stated, status: Status, word: &str) -> Edit {
        let (text, mut span) = (self.document.text(), stated.span);
        if stated.status == Some(Status::Done) && status != Status::Done {
            span.start = text[..span.start].strip_suffix("✅ ").map_or(span.start, str::len);
            span.end += if text[span.end..].starts_with(" ✅") { " ✅".len() } else { 0 };
        }
        Edit::replace(span, word)
    }

    /// Where to report on the story as a whole.
    pub fn span(&self) -> Span {
        self.head().title.map(|it| it.span).or(self.stated().map(|it| it.span)).unwrap_or_default()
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
