//! Claims the sprint's files, and answers what an editor asks of each.

use camino::{Utf8Path, Utf8PathBuf};

use super::facts::tickets::TicketFile;
use super::facts::tracker::{HEADER, STATUSES};
use super::facts::{self, Artifact, kind_of};
use super::read::tickets::{self, Container, leftovers};
use super::read::{Catalog, classify};
use super::{describe, edit, in_force, references};
use crate::links::Folders;
use crate::project::Standing;
use crate::project::{
    Candidate, Dialect, Document, Facts, FileInfo, FileKind, Hint, Offer, Snapshot, paths,
};
use crate::syntax::markdown::Markdown;
use crate::syntax::{Format, Parsers, Span};

/// Plans, stories, gates and trackers.
pub struct Artifacts;

impl Dialect for Artifacts {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<FileInfo> {
        if !matches!(format, Format::Markdown | Format::Yaml) {
            return None;
        }
        let folders = Folders::nearest(snapshot, path.parent()?)?;
        let kind = classify::kind(snapshot, &folders, path, format)?;
        let is_claimed = folders.claims(path)
            || kind == Artifact::Tracker
            || (kind == Artifact::Story && Catalog::of(snapshot, &folders.project).tracks(path));
        is_claimed.then(|| FileInfo::new(kind, format, &folders.project, &folders.project))
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Folders::nearest(snapshot, folder).map(|folders| folders.project.clone())
    }
}

impl FileKind for Artifact {
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
        facts::read(*self, format, text, parsers)
    }

    fn offers(&self, snapshot: &Snapshot, document: &Document, span: Span) -> Vec<Offer> {
        edit::proposal::offers(snapshot, document, span)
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

    fn standing(&self, snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Standing {
        in_force::artifact(snapshot, &place.project, path, *self)
    }

    fn is_record(&self, document: &Document) -> bool {
        matches!(kind_of(document), Some(Artifact::Proposal | Artifact::Memlog))
    }
}

/// The ticket trees of BMad v7, and what a migration to them leaves behind.
pub struct Tickets;

impl Dialect for Tickets {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<FileInfo> {
        let (folder, name) = paths::split(path)?;
        if leftovers::holds(snapshot, folder, name) {
            let project = snapshot.project_of(folder).unwrap_or_else(|| folder.to_owned());
            return Some(FileInfo::new(TicketFile::Leftover, format, folder, &project));
        }
        let container = Container::around(snapshot, folder)?;
        let kind = container.kind_of(folder, name)?;
        Some(FileInfo::new(kind, format, &container.folder, &container.project))
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        tickets::lone_repository(snapshot, folder)
    }
}

impl FileKind for TicketFile {
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
        match self {
            Self::List => facts::tickets::of_list(text),
            Self::Envelope | Self::Page => {
                facts::tickets::of_markdown(text, *self == Self::Envelope, parsers)
            }
            // Live files still cite its headings.
            Self::Leftover if format == Format::Markdown => {
                Facts { markdown: Markdown::skim(text), ..Facts::default() }
            }
            Self::Leftover => Facts::default(),
        }
    }

    fn tables(&self) -> &'static [&'static str] {
        &["[[entry]]", "[[epic]]", "[[initiative]]"]
    }

    fn keys(&self, _: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        let keys = describe::ticket_keys::at(*self, document, path).iter();
        keys.map(|&(key, about)| Candidate::described(key, about)).collect()
    }

    fn hints(&self, snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
        describe::tickets::hints(snapshot, document)
    }

    fn standing(&self, snapshot: &Snapshot, _: &FileInfo, path: &Utf8Path) -> Standing {
        match self {
            Self::Leftover => Standing::Unused,
            _ if snapshot.document(path).is_none_or(|it| in_force::ticket_file(snapshot, &it)) => {
                Standing::InForce
            }
            _ => Standing::Finished,
        }
    }

    fn is_record(&self, _: &Document) -> bool {
        *self == Self::Leftover
    }
}
