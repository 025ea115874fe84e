//! What each dialect tells the resolver about its files. Every feature is built on these
//! answers, so a new kind of reference gets all of them at once.

use camino::{Utf8Path, Utf8PathBuf};

use super::{Document, Move, Place, Resolution, Snapshot, artifacts, settings, v4, v6};
use crate::dialects::{Dialect, Format, Reference};

/// Text that could stand in a reference or at a cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub text: String,
    /// The file it names, whose summary describes it.
    pub file: Option<Utf8PathBuf>,
    pub detail: Option<String>,
}

impl Candidate {
    pub fn file(text: impl Into<String>, file: Utf8PathBuf) -> Self {
        Self { text: text.into(), file: Some(file), detail: None }
    }

    pub fn described(text: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { text: text.into(), file: None, detail: Some(detail.into()) }
    }
}

/// A file or a folder that has a name of its own: an agent, a task, a skill, a step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource {
    pub kind: &'static str,
    pub name: String,
    /// What a rename moves: the file, or the folder that it leads.
    pub path: Utf8PathBuf,
}

/// A note shown inside a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    pub offset: usize,
    pub label: String,
}

pub trait Layout: Sync {
    /// Claims a file. It must not ask for any `place` or `document`.
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place>;

    /// The project that `folder` is in.
    fn project(&self, _: &Snapshot, _folder: &Utf8Path) -> Option<Utf8PathBuf> {
        None
    }

    fn resolve(&self, _: &Snapshot, _: &Document, _: &Reference) -> Resolution {
        Resolution::Unknown
    }

    /// `resolve` for each reference in turn, where they can share look-ups.
    fn resolve_all(&self, snapshot: &Snapshot, document: &Document) -> Vec<Resolution> {
        document.facts.references.iter().map(|it| self.resolve(snapshot, document, it)).collect()
    }

    /// Everything that would resolve in the reference's place.
    fn candidates(&self, _: &Snapshot, _: &Document, _: &Reference) -> Vec<Candidate> {
        Vec::new()
    }

    /// The keys of the YAML or TOML map that `path` leads to.
    fn keys(&self, _: &Snapshot, _: &Document, _path: &[&str]) -> Vec<Candidate> {
        Vec::new()
    }

    /// Markdown for a hover, where the target's summary is not the best answer.
    fn explain(&self, _: &Snapshot, _: &Document, _: &Reference) -> Option<String> {
        None
    }

    /// Markdown about a whole document, shown under its summary.
    fn outline(&self, _: &Snapshot, _: &Document) -> Option<String> {
        None
    }

    fn hints(&self, _: &Snapshot, _: &Document) -> Vec<Hint> {
        Vec::new()
    }

    /// The resource that this document is, or leads.
    fn resource(&self, _: &Snapshot, _: &Document) -> Option<Resource> {
        None
    }

    /// The document whose resource this one is part of: a skill's `SKILL.md`.
    fn owner(&self, _: &Snapshot, _: &Document) -> Option<Utf8PathBuf> {
        None
    }

    /// The files that this one includes without naming them, as a team does with `*`.
    fn implied(&self, _: &Snapshot, _: &Document) -> Vec<Utf8PathBuf> {
        Vec::new()
    }

    /// The folders whose documents could use this one, if it is there only to be used.
    fn users_within(&self, _: &Snapshot, _: &Document) -> Vec<Utf8PathBuf> {
        Vec::new()
    }

    /// The file that this one is an identical copy of, and that is reported in its place.
    fn original(&self, _: &Snapshot, _path: &Utf8Path, _: &Place) -> Option<Utf8PathBuf> {
        None
    }

    /// The SHA-256, or the start of it in hex, that an installer recorded for `path`.
    fn installed_hash(&self, _: &Snapshot, _: &Place, _path: &Utf8Path) -> Option<String> {
        None
    }

    /// History and generated files, which a rename leaves alone.
    fn is_record(&self, _: &Document) -> bool {
        false
    }

    /// What must move along with `moved`: copies, and files named after it.
    fn companions(&self, _: &Snapshot, _moved: &Move) -> Vec<Move> {
        Vec::new()
    }

    /// Why the resource that this document leads cannot be called `name`.
    fn refuses_name(&self, _: &Snapshot, _: &Document, _name: &str) -> Option<String> {
        None
    }
}

/// In the order in which they may claim a file.
pub static ALL: [&dyn Layout; 4] =
    [&settings::SettingsFile, &v6::V6, &v4::V4, &artifacts::Artifacts];

pub(super) fn of(dialect: Dialect) -> &'static dyn Layout {
    match dialect {
        Dialect::Settings => &settings::SettingsFile,
        Dialect::V4(_) => &v4::V4,
        Dialect::V6(_) => &v6::V6,
        Dialect::Artifact(_) => &artifacts::Artifacts,
    }
}
