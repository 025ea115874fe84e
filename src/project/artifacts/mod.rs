//! A project's PRDs, epics, stories, gates and trackers, and how they join.

pub mod anchors;
mod candidates;
mod catalog;
mod classify;
mod describe;
mod folders;
mod planned;
mod resolve;
mod sprint;
mod story_file;
mod tracked;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::catalog::Catalog;
pub use self::classify::is_among_stories;
pub use self::folders::Folders;
pub use self::planned::Planned;
pub use self::sprint::Sprint;
pub use self::story_file::StoryFile;
pub use self::tracked::{NewRow, Tracked};
use super::{Candidate, Document, Hint, Layout, Place, Resolution, Snapshot};
use crate::dialects::artifacts::{Details, Kind, Target, tracker};
use crate::dialects::{self, Dialect, Format, Reference};

pub struct Artifacts;

pub fn kind_of(document: &Document) -> Option<Kind> {
    match document.dialect() {
        Dialect::Artifact(kind) => Some(kind),
        _ => None,
    }
}

pub fn details(document: &Document) -> Option<&Details> {
    match &document.facts.details {
        dialects::Details::Artifact(details) => Some(details),
        _ => None,
    }
}

impl Layout for Artifacts {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place> {
        if !matches!(format, Format::Markdown | Format::Yaml) {
            return None;
        }
        let folders = Folders::nearest(snapshot, path.parent()?)?;
        let kind = classify::kind(snapshot, &folders, path, format)?;
        let is_claimed = folders.claims(path)
            || kind == Kind::Tracker
            || (kind == Kind::Story && Catalog::of(snapshot, &folders.project).tracks(path));
        let kind = dialects::Kind { dialect: Dialect::Artifact(kind), format };
        is_claimed.then(|| Place {
            kind,
            root: folders.project.clone(),
            project: folders.project.clone(),
        })
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Folders::nearest(snapshot, folder).map(|folders| folders.project.clone())
    }

    fn resolve(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Resolution {
        Target::of(reference).map_or(Resolution::Unknown, |it| {
            resolve::resolve(snapshot, document, reference.span, it)
        })
    }

    fn candidates(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Vec<Candidate> {
        Target::of(reference)
            .map_or_else(Vec::new, |it| candidates::of(snapshot, document, reference.span, it))
    }

    fn keys(&self, snapshot: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        match (kind_of(document), path) {
            (Some(Kind::Tracker), []) => {
                tracker::HEADER.map(|(key, it)| Candidate::described(key, it)).into()
            }
            (Some(Kind::Tracker), [tracker::STATUSES]) => {
                candidates::missing_keys(snapshot, document)
            }
            _ => Vec::new(),
        }
    }

    fn explain(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Option<String> {
        let hover =
            describe::reference(snapshot, document, reference.span, Target::of(reference)?)?;
        // What a document says must not become HTML, a link or an image.
        Some(hover.replace('<', "\\<").replace("](", "\\]("))
    }

    fn hints(&self, snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
        describe::statuses(snapshot, document)
    }

    fn is_record(&self, document: &Document) -> bool {
        matches!(kind_of(document), Some(Kind::Proposal | Kind::Memlog))
    }
}
