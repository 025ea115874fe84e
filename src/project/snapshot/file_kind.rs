//! What a dialect knows about one kind of file.

use std::any::Any;
use std::fmt::Debug;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Candidate, Document, Facts, FileInfo, Snapshot};
use crate::project::Offer;
use crate::syntax::{Format, Parsers, Span};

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

/// How far template markup counts in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MarkupUse {
    None,
    /// It has placeholders, but nothing checks them.
    Placeholders,
    OutsideCode,
    Everywhere,
}

/// What a file's place and name say of where it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Team,
    /// The installer wrote it for the team to edit, so no manifest makes it BMad's.
    Configuration,
    /// It lies in an install or a tool's folder, under a name that BMad ships.
    Shipped,
    /// It lies in a copy of BMad's sources inside another project, or is an installer's index.
    Vendored,
    /// An install that has since been replaced left it.
    Leftover,
    /// It is part of a skill that has nothing of BMad's in it.
    Foreign,
}

/// How far workflows rely on a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// No workflow loads it.
    Unused,
    /// Only its ids and statuses count, as with a finished story.
    Finished,
    #[default]
    InForce,
}

/// Equality between kinds of any dialect.
pub trait SameKind: Any {
    fn is_same(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> SameKind for T {
    fn is_same(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

pub trait FileKind: SameKind + Debug + Send + Sync {
    /// Facts depend on the text alone, never on where it is, so identical files share them.
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts;

    fn markup_use(&self) -> MarkupUse {
        MarkupUse::None
    }

    /// The keys of the YAML or TOML map that `path` leads to.
    fn keys(&self, _: &Snapshot, _: &Document, _path: &[&str]) -> Vec<Candidate> {
        Vec::new()
    }

    /// The top keys of a TOML file that are written as headers, such as `[agent]` and `[[entry]]`.
    fn tables(&self) -> &'static [&'static str] {
        &[]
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

    /// The file that this one is an identical copy of, and that is reported in its place.
    fn original(&self, _: &Snapshot, _path: &Utf8Path, _: &FileInfo) -> Option<Utf8PathBuf> {
        None
    }

    /// The SHA-256, or the start of it in hex, that an installer recorded for `path`.
    fn installed_hash(&self, _: &Snapshot, _: &FileInfo, _path: &Utf8Path) -> Option<String> {
        None
    }

    /// It must not parse the file.
    fn origin(&self, _: &Snapshot, _: &FileInfo, _path: &Utf8Path) -> Origin {
        Origin::Team
    }

    /// Whether the team may have broken this installed file from outside, as by deleting one that it names.
    fn is_disturbed(&self, _: &Snapshot, _: &FileInfo, _path: &Utf8Path) -> bool {
        false
    }

    /// Whether an agent acts on what this file says, which it does not on a guide or a note.
    fn instructs(&self) -> bool {
        false
    }

    fn standing(&self, _: &Snapshot, _: &FileInfo, _path: &Utf8Path) -> Standing {
        Standing::InForce
    }

    /// History and generated files, which a rename leaves alone.
    fn is_record(&self, _: &Document) -> bool {
        false
    }

    /// The actions at `span` whose plans are small enough to make at once.
    fn offers(&self, _: &Snapshot, _: &Document, _: Span) -> Vec<Offer> {
        Vec::new()
    }

    /// Why the resource that this document leads cannot be called `name`.
    fn refuses_name(&self, _: &Snapshot, _: &Document, _name: &str) -> Option<String> {
        None
    }
}
