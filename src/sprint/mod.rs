//! A project's PRDs, epics, stories, gates and trackers, and how they join.

pub mod actions;
mod catalog;
mod claims;
mod classify;
pub mod context;
pub mod coverage;
mod defined;
pub mod describe;
pub mod facts;
mod folders;
mod history;
mod likeness;
mod planned;
mod prerequisites;
mod product;
mod references;
mod rules;
mod story_file;
mod traces;
mod tracked;
pub mod tracker;
mod tracker_file;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::catalog::Catalog;
use self::facts::Details;
use self::facts::tracker::{HEADER, STATUSES};
pub use self::facts::{Id, Status};
pub use self::folders::Folders;
pub use self::planned::Planned;
pub use self::product::Product;
pub use self::references::RequirementId;
pub use self::story_file::StoryFile;
pub use self::tracked::Tracked;
use crate::project::{
    Candidate, Dialect, Document, Extension, Facts, FileKind, Hint, Offer, Place, Snapshot,
};
use crate::syntax::{Format, Parsers, Span};

pub struct Artifacts;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    Prd,
    Epics,
    Architecture,
    /// Named like a story. Its text decides whether it is one.
    Story,
    Gate,
    Tracker,
    Proposal,
    Memlog,
    /// Any other Markdown.
    Note,
}

pub fn kind_of(document: &Document) -> Option<Artifact> {
    document.place.of_kind()
}

pub fn details(document: &Document) -> Option<&Details> {
    document.facts.details()
}

impl Dialect for Artifacts {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place> {
        if !matches!(format, Format::Markdown | Format::Yaml) {
            return None;
        }
        let folders = Folders::nearest(snapshot, path.parent()?)?;
        let kind = classify::kind(snapshot, &folders, path, format)?;
        let is_claimed = folders.claims(path)
            || kind == Artifact::Tracker
            || (kind == Artifact::Story && Catalog::of(snapshot, &folders.project).tracks(path));
        is_claimed.then(|| Place::new(kind, format, &folders.project, &folders.project))
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Folders::nearest(snapshot, folder).map(|folders| folders.project.clone())
    }

    fn extensions(&self) -> &'static [Extension] {
        static ALL: &[Extension] = &[&rules::RULES];
        ALL
    }
}

impl FileKind for Artifact {
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
        facts::read(*self, format, text, parsers)
    }

    fn offers(&self, snapshot: &Snapshot, document: &Document, span: Span) -> Vec<Offer> {
        actions::offers(snapshot, document, span)
    }

    fn keys(&self, snapshot: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        match (kind_of(document), path) {
            (Some(Artifact::Tracker), []) => {
                HEADER.map(|(key, it)| Candidate::described(key, it)).into()
            }
            (Some(Artifact::Tracker), [STATUSES]) => references::missing_keys(snapshot, document),
            _ => Vec::new(),
        }
    }

    fn hints(&self, snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
        describe::statuses(snapshot, document)
    }

    fn is_history(&self, snapshot: &Snapshot, document: &Document) -> bool {
        history::is_history(snapshot, document, *self)
    }

    fn is_record(&self, document: &Document) -> bool {
        matches!(kind_of(document), Some(Artifact::Proposal | Artifact::Memlog))
    }
}
