//! The result, which is also its JSON.

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use crate::project::paths;

#[derive(Default, Serialize)]
pub struct Forecast {
    /// The installed version.
    pub installed: Option<String>,
    /// The version of the next release, if one was given.
    pub next: Option<String>,
    /// How many items would be lost or broken.
    pub at_risk: usize,
    /// The gravest first.
    pub items: Vec<Item>,
    pub notes: Vec<String>,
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

impl Forecast {
    /// In order, counted, and with paths from `project`.
    pub(super) fn seen_from(mut self, project: &Utf8Path) -> Self {
        for item in &mut self.items {
            item.path = paths::relative(&item.path, project).into();
        }
        let key = |it: &Item| (it.fate, it.kind, it.message.clone(), it.path.clone(), it.line);
        self.items.sort_by_cached_key(key);
        self.items.dedup_by_key(|it| key(it));
        self.at_risk = self.items.iter().filter(|it| it.fate.is_harm()).count();
        self
    }
}

fn as_text<S: serde::Serializer>(path: &Utf8Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(path.as_str())
}
