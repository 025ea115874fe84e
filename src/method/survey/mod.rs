//! What an upgrade puts at risk in one install, as each generation tells it.

pub mod files;

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use crate::project::stock;

/// A release, by the paths that its files would have in the project.
#[derive(Default)]
pub struct Release {
    pub version: Option<String>,
    pub files: BTreeMap<Utf8PathBuf, String>,
    /// The files and folders that its installer deletes, before it writes `files`.
    pub removed: BTreeSet<Utf8PathBuf>,
    /// The installed folders that are upgraded from elsewhere, so that it says nothing of them.
    pub beyond: Vec<Utf8PathBuf>,
    /// The new names of skills, by their old ones.
    pub renamed: BTreeMap<String, String>,
}

/// What is at risk in one install.
#[derive(Default)]
pub struct Survey {
    pub version: Option<String>,
    pub has_manifest: bool,
    pub items: Vec<Item>,
    /// What could not be judged.
    pub notes: Vec<String>,
}

impl Release {
    pub fn deletes(&self, path: &Utf8Path) -> bool {
        !self.files.contains_key(path) && path.ancestors().any(|it| self.removed.contains(it))
    }

    /// What it does to a stock file that was installed with `hash`.
    pub fn upstream(&self, path: &Utf8Path, hash: &str) -> Option<Upstream> {
        match self.files.get(path) {
            Some(text) if stock::has_hash(text, hash) => Some(Upstream::Unchanged),
            Some(_) => Some(Upstream::Changed),
            None => self.deletes(path).then_some(Upstream::Removed),
        }
    }
}

/// The note of a survey that has no manifest to go by.
pub fn no_manifest(install: &Utf8Path) -> String {
    let name = install.file_name().unwrap_or_default();
    format!("cannot tell which files of {name}/ were edited, since it has no manifest of them")
}

#[derive(Serialize)]
pub struct Item {
    pub kind: RiskKind,
    pub fate: Fate,
    #[serde(serialize_with = "as_text")]
    pub path: Utf8PathBuf,
    pub line: Option<usize>,
    pub message: String,
    pub upstream: Option<Upstream>,
    pub new_name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum RiskKind {
    Edited,
    Deleted,
    /// The team's own file, among BMad's.
    Own,
    /// An override, a menu item, a party member or a path.
    Reference,
    Leftover,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Lost,
    /// Replaced, with a copy left beside it that nothing reads.
    BackedUp,
    Broken,
    /// It still works, but should be changed.
    Outdated,
    Restored,
    Kept,
}

/// What the next release did to a file that the team edited.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Upstream {
    Unchanged,
    Changed,
    Removed,
}

impl Fate {
    pub fn is_harm(self) -> bool {
        self <= Self::Broken
    }
}

impl Item {
    pub fn new(kind: RiskKind, fate: Fate, path: &Utf8Path, message: impl Into<String>) -> Self {
        let (path, message) = (path.to_owned(), message.into());
        Self { kind, fate, path, line: None, message, upstream: None, new_name: None }
    }
}

fn as_text<S: serde::Serializer>(path: &Utf8Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(path.as_str())
}
