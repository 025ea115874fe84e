//! `callsheet.toml`. The nearest one at or above a file governs it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use globset::{Glob, GlobBuilder, GlobSet};
use rustc_hash::FxHashMap;

use super::{Candidate, Document, Facts, FileInfo, FileKind, Query, Snapshot};
use crate::project::paths;
use crate::syntax::data::Node;
use crate::syntax::{Format, Parsers, toml};

pub const FILE_NAME: &str = "callsheet.toml";

/// Each top-level key with its meaning.
pub const KEYS: [(&str, &str); 5] = [
    ("exclude", "Globs of files and folders to leave out, from this file's folder"),
    (
        "history",
        "Globs of files and folders that no workflow loads: only their ids and statuses count",
    ),
    ("roots", "Further folders of resources or skills that references may resolve in"),
    ("rules", "A severity for each rule: off, hint, info, warning or error"),
    ("statuses", "The team's own statuses, each with the usual status that it means"),
];

/// What a status of the team's own may mean.
pub const MEANINGS: [&str; 9] = [
    "backlog",
    "draft",
    "ready-for-dev",
    "in-progress",
    "review",
    "done",
    "blocked",
    "deferred",
    "cancelled",
];

/// What is valid in the file. The `invalid-settings` rule reports the rest.
#[derive(Default)]
pub struct Settings {
    pub file: Option<Utf8PathBuf>,
    pub roots: Vec<Utf8PathBuf>,
    /// The level written for each rule.
    pub rules: FxHashMap<String, String>,
    /// Each status that the team declares, with its meaning.
    pub statuses: Vec<(String, String)>,
    exclude: GlobSet,
    history: GlobSet,
}

pub fn governing(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Settings> {
    snapshot.get::<Settings>(folder)
}

impl Query for Settings {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Self> {
        let file = folder.join(FILE_NAME);
        if snapshot.is_file(&file) {
            return Arc::new(Self::read(snapshot, folder, file));
        }
        folder.parent().map(|parent| governing(snapshot, parent)).unwrap_or_default()
    }
}

/// As in `.gitignore`, a pattern with no slash matches at any depth.
pub fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    let pattern = pattern.trim_end_matches('/');
    let anchored = if pattern.contains('/') {
        pattern.trim_start_matches("./").trim_start_matches('/').to_owned()
    } else {
        format!("**/{pattern}")
    };
    GlobBuilder::new(&anchored).literal_separator(true).build()
}

/// An entry of `roots`, which may start at the home folder.
pub fn root_path(folder: &Utf8Path, written: &str) -> Utf8PathBuf {
    let home = || Utf8PathBuf::from_path_buf(std::env::home_dir()?).ok();
    match written.strip_prefix("~/").and_then(|below| Some((home()?, below))) {
        Some((home, below)) => paths::join(&home, below),
        None => paths::join(folder, written),
    }
}

impl Settings {
    fn read(snapshot: &Snapshot, folder: &Utf8Path, file: Utf8PathBuf) -> Self {
        let root = snapshot.source(&file).map(|it| toml::parse(&it.text).root).unwrap_or_default();
        let strings = |key| root.items_at(&[key]).iter().filter_map(Node::string);
        let excluded = strings("exclude").filter(|_| !snapshot.sees_excluded);
        let table = |key| {
            let entries = root.get(key).map_or(&[][..], Node::entries).iter();
            entries.filter_map(|it| Some((it.name().to_owned(), it.value.string()?.to_owned())))
        };
        Self {
            file: Some(file),
            roots: strings("roots").map(|written| root_path(folder, written)).collect(),
            rules: table("rules").collect(),
            statuses: table("statuses").filter(|(_, it)| MEANINGS.contains(&it.as_str())).collect(),
            exclude: GlobSet::new(excluded.filter_map(|it| glob(it).ok())).unwrap_or_default(),
            history: GlobSet::new(strings("history").filter_map(|it| glob(it).ok()))
                .unwrap_or_default(),
        }
    }

    pub fn excludes(&self, path: &Utf8Path) -> bool {
        self.matches(&self.exclude, path)
    }

    pub fn is_history(&self, path: &Utf8Path) -> bool {
        self.matches(&self.history, path)
    }

    fn matches(&self, globs: &GlobSet, path: &Utf8Path) -> bool {
        let Some(file) = self.file.as_ref().filter(|file| !globs.is_empty() && *file != path)
        else {
            return false;
        };
        let below = file.parent().and_then(|folder| path.strip_prefix(folder).ok());
        let mut parts = below.into_iter().flat_map(Utf8Path::ancestors);
        parts.any(|part| !part.as_str().is_empty() && globs.is_match(part))
    }
}

#[derive(Debug, PartialEq)]
pub struct SettingsFile;

pub(super) fn place(folder: &Utf8Path, name: &str) -> Option<FileInfo> {
    (name == FILE_NAME).then(|| FileInfo::new(SettingsFile, Format::Toml, folder, folder))
}

impl FileKind for SettingsFile {
    fn facts(&self, format: Format, text: &str, _: &mut Parsers) -> Facts {
        Facts::parse(format, text)
    }

    fn tables(&self) -> &'static [&'static str] {
        &["[rules]", "[statuses]"]
    }

    fn keys(&self, _: &Snapshot, _: &Document, path: &[&str]) -> Vec<Candidate> {
        if !path.is_empty() {
            return Vec::new();
        }
        KEYS.map(|(key, meaning)| Candidate::described(key, meaning)).into()
    }
}
