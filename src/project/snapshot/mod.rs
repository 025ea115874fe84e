//! The disk with unsaved text laid over it.
//!
//! Everything is read on first use and kept until `refresh` finds it changed. So no answer
//! waits for an index, and none can be wrong because an index is unfinished.

mod names;
mod reading;
mod refresh;

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::disk::{EntryKind, Listing};
use super::memo::Memo;
use super::resolver::Referrers;
use super::{Dialects, ProjectPath, Query, ReadError, Source};
use crate::syntax::Parsers;
use crate::syntax::encoding::Encoding;

type Read = Result<Arc<Source>, ReadError>;
type FolderObserver = Box<dyn Fn(&Utf8Path) + Send + Sync>;

/// Names a file's bytes on disk as an input, apart from its text in an editor.
struct Saved;

struct OpenFile {
    source: Read,
    parsers: Mutex<Parsers>,
}

/// Paths are absolute and hold no `.` or `..`.
#[derive(Default)]
pub struct Snapshot {
    dialects: Dialects,
    memo: Memo,
    listings: DashMap<ProjectPath, Arc<Listing>, FxBuildHasher>,
    sources: DashMap<ProjectPath, Read, FxBuildHasher>,
    by_content: DashMap<u128, Weak<Source>, FxBuildHasher>,
    open: FxHashMap<ProjectPath, OpenFile>,
    /// The last index of uses for each project. Typing keeps it; any other change drops it.
    pub(super) recent_referrers: DashMap<Utf8PathBuf, Arc<Referrers>, FxBuildHasher>,
    before_listing: Option<FolderObserver>,
    /// The real path of the folder that every file read must lie in.
    within: Option<std::path::PathBuf>,
    /// Folders that are found however their letters are cased.
    accepted: Vec<Utf8PathBuf>,
    /// Bytes that stand in for a file on disk, or `None` for its absence.
    supposed: BTreeMap<Utf8PathBuf, Option<Vec<u8>>>,
}

impl Snapshot {
    pub fn new(dialects: Dialects) -> Self {
        Self { dialects, ..Self::default() }
    }

    /// Makes it follow changes. `watch` hears of each folder and linked file before it is read.
    pub fn live(self, watch: impl Fn(&Utf8Path) + Send + Sync + 'static) -> Self {
        Self { memo: Memo::tracking(), before_listing: Some(Box::new(watch)), ..self }
    }

    /// Makes it read no file which, with its links followed, lies outside `project`.
    pub fn confined(self, project: &Utf8Path) -> Self {
        Self { within: Some(project.canonicalize().unwrap_or_else(|_| project.into())), ..self }
    }

    /// A snapshot of the disk as it is now, with the same bounds.
    pub fn afresh(&self) -> Self {
        Self {
            within: self.within.clone(),
            accepted: self.accepted.clone(),
            by_content: self.by_content.clone(),
            ..Self::new(self.dialects)
        }
    }

    pub fn dialects(&self) -> Dialects {
        self.dialects
    }

    pub fn get<Q: Query>(&self, path: &Utf8Path) -> Q::Value {
        self.memo.get::<Q, _>(path, || Q::compute(self, Utf8Path::new(&ProjectPath::key(path))))
    }

    pub fn derive<T: Any + Send + Sync>(
        &self,
        path: &Utf8Path,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.memo.get::<Arc<T>, _>(path, || Arc::new(compute()))
    }

    /// The type and path of each derived value that changes have outdated since the last call.
    pub fn take_outdated(&mut self) -> Vec<(TypeId, Utf8PathBuf)> {
        self.memo.take_forgotten()
    }

    pub fn listing(&self, folder: &Utf8Path) -> Arc<Listing> {
        let folder = &*self.stored(folder);
        self.memo.read::<Listing>(folder);
        self.with_listing(folder, Arc::clone)
    }

    pub fn entry(&self, path: &Utf8Path) -> Option<EntryKind> {
        let path = &*self.stored(path);
        self.memo.read::<EntryKind>(path);
        self.untracked_entry(path)
    }

    pub fn is_file(&self, path: &Utf8Path) -> bool {
        self.entry(path) == Some(EntryKind::File)
    }

    pub fn is_folder(&self, path: &Utf8Path) -> bool {
        self.entry(path).is_some_and(EntryKind::is_folder)
    }

    /// The first of `names` that is a file in `folder`.
    pub fn first_file(&self, folder: &Utf8Path, names: &[&str]) -> Option<Utf8PathBuf> {
        names.iter().map(|name| folder.join(name)).find(|path| self.is_file(path))
    }

    pub fn source(&self, path: &Utf8Path) -> Read {
        let path = &*self.stored(path);
        self.memo.read::<Source>(path);
        match self.open.get(&*ProjectPath::key(path)) {
            Some(open) => open.source.clone(),
            None => self.saved_source(path),
        }
    }

    /// What is on disk, whatever an editor holds.
    pub fn saved_source(&self, path: &Utf8Path) -> Read {
        let path = &*self.stored(path);
        self.memo.read::<Saved>(path);
        if let Some(known) = self.sources.get(&*ProjectPath::key(path)) {
            return known.clone();
        }
        let is_listed = self.untracked_entry(path) == Some(EntryKind::File);
        let read =
            self.read_source(path, is_listed && !self.open.contains_key(&*ProjectPath::key(path)));
        self.sources.entry(ProjectPath::of(path)).or_insert(read).clone()
    }

    pub fn is_open(&self, path: &Utf8Path) -> bool {
        self.memo.read::<OpenFile>(path);
        self.open.contains_key(&*ProjectPath::key(path))
    }

    /// Runs `parse` with the parsers that know the file's last text, if it is open.
    pub fn with_parsers<T>(&self, path: &Utf8Path, parse: impl FnOnce(&mut Parsers) -> T) -> T {
        match self.open.get(&*ProjectPath::key(path)) {
            Some(open) => parse(&mut open.parsers.lock().unwrap_or_else(PoisonError::into_inner)),
            None => parse(&mut Parsers::default()),
        }
    }

    /// Lays an editor's text over the file.
    pub fn set_text(&mut self, path: &Utf8Path, text: String) {
        let source = Source::checked(text, Encoding::Utf8);
        match self.open.get_mut(&*ProjectPath::key(path)) {
            Some(open) => open.source = source,
            None => {
                let open = OpenFile { source, parsers: Mutex::default() };
                self.open.insert(ProjectPath::of(path), open);
                self.memo.changed::<OpenFile>(path);
                self.recent_referrers.clear();
                self.refresh_ancestors(path);
            }
        }
        self.memo.edited::<Source>(path);
    }

    pub fn close(&mut self, path: &Utf8Path) {
        self.open.remove(&*ProjectPath::key(path));
        self.memo.changed::<OpenFile>(path);
        self.recent_referrers.clear();
        self.refresh_ancestors(path);
        self.refresh_file(path);
        self.memo.changed::<Source>(path);
    }
}

impl AsMut<Self> for Snapshot {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
