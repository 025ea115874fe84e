//! The disk with unsaved text laid over it.
//!
//! Everything is read on first use and kept until `refresh` finds it changed. So no answer
//! waits for an index, and none can be wrong because an index is unfinished.

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::disk::{self, EntryKind, Listing};
use super::memo::Memo;
use super::resolver::Referrers;
use super::{Dialects, MAX_FILE_BYTES, ProjectPath, Query, ReadError, Source, paths};
use crate::syntax::Parsers;
use crate::syntax::encoding::{self, Encoding};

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
}

impl Snapshot {
    pub fn new(dialects: Dialects) -> Self {
        Self { dialects, ..Self::default() }
    }

    /// Makes it follow changes. `watch` hears of each folder before it is read.
    pub fn live(self, watch: impl Fn(&Utf8Path) + Send + Sync + 'static) -> Self {
        Self { memo: Memo::tracking(), before_listing: Some(Box::new(watch)), ..self }
    }

    /// Makes it read no file which, with its links followed, lies outside `project`.
    pub fn confined(self, project: &Utf8Path) -> Self {
        Self { within: Some(project.canonicalize().unwrap_or_else(|_| project.into())), ..self }
    }

    /// A snapshot of the disk as it is now, with the same bounds.
    pub fn afresh(&self) -> Self {
        Self { within: self.within.clone(), ..Self::new(self.dialects) }
    }

    pub fn dialects(&self) -> Dialects {
        self.dialects
    }

    pub fn get<Q: Query>(&self, path: &Utf8Path) -> Q::Value {
        self.memo.get::<Q, _>(path, || Q::compute(self, path))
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
        self.memo.read::<Listing>(folder);
        self.with_listing(folder, Arc::clone)
    }

    pub fn entry(&self, path: &Utf8Path) -> Option<EntryKind> {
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
        self.memo.read::<Source>(path);
        match self.open.get(&*ProjectPath::key(path)) {
            Some(open) => open.source.clone(),
            None => self.saved_source(path),
        }
    }

    /// What is on disk, whatever an editor holds.
    pub fn saved_source(&self, path: &Utf8Path) -> Read {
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
        let source = match text.len() > MAX_FILE_BYTES {
            true => Err(ReadError::TooLarge),
            false => Ok(Arc::new(Source::new(text, Encoding::Utf8))),
        };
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

    /// Reads `paths` again, and everything known below them.
    pub fn refresh(&mut self, paths: &BTreeSet<Utf8PathBuf>) {
        let is_listed = |path: &&Utf8Path| self.listings.contains_key(&*ProjectPath::key(path));
        let trees: BTreeSet<&Utf8Path> = paths.iter().map(|it| &**it).filter(is_listed).collect();
        let mut folders: BTreeSet<_> =
            paths.iter().filter_map(|it| Some(it.parent()?.to_owned())).collect();
        let mut files = paths.clone();
        if !trees.is_empty() {
            let below = |path: &Utf8Path| {
                path.ancestors().any(|folder| trees.contains(folder)).then(|| path.to_owned())
            };
            folders.extend(self.listings.iter().filter_map(|known| below(known.key())));
            files.extend(self.sources.iter().filter_map(|known| below(known.key())));
        }
        for folder in &folders {
            self.refresh_listing(folder);
        }
        for file in &files {
            self.refresh_file(file);
        }
        if self.by_content.len() > 2 * self.sources.len() {
            self.by_content.retain(|_, source| source.strong_count() > 0);
        }
    }

    /// Reads everything known again, for when changes may have been missed.
    pub fn refresh_all(&mut self) {
        let folders = self.listings.iter().map(|known| known.key().to_path_buf()).collect();
        self.refresh(&folders);
    }

    fn untracked_entry(&self, path: &Utf8Path) -> Option<EntryKind> {
        let Some((folder, name)) = paths::split(path) else {
            return Some(EntryKind::Folder);
        };
        self.with_listing(folder, |listing| match listing.error {
            // A folder that may be entered but not listed.
            Some(ReadError::Io(_)) if path.is_dir() => Some(EntryKind::Folder),
            _ => listing.entries.get(name).copied(),
        })
    }

    fn with_listing<T>(&self, folder: &Utf8Path, read: impl FnOnce(&Arc<Listing>) -> T) -> T {
        if let Some(known) = self.listings.get(&*ProjectPath::key(folder)) {
            return read(&known);
        }
        // A folder's creation or replacement is only seen from its parent.
        if self.before_listing.is_some() {
            self.untracked_entry(folder);
        }
        let listing = Arc::new(self.read_listing(folder));
        read(&self.listings.entry(ProjectPath::of(folder)).or_insert(listing))
    }

    fn read_listing(&self, folder: &Utf8Path) -> Listing {
        if let Some(watch) = &self.before_listing {
            watch(folder);
        }
        let mut listing = Listing::read(folder);
        for below in self.open.keys().filter_map(|open| paths::below(open, folder)) {
            let mut parts = below.iter();
            let Some(name) = parts.next() else { continue };
            let kind = if parts.next().is_some() { EntryKind::Folder } else { EntryKind::File };
            listing.entries.entry(name.into()).or_insert(kind);
        }
        listing
    }

    fn read_source(&self, path: &Utf8Path, known_regular: bool) -> Read {
        if let Some(project) = &self.within {
            let real = path.canonicalize()?;
            let is_inside =
                real.strip_prefix(project).is_ok_and(|it| it.iter().all(|part| part != ".git"));
            // Settings may govern a project from a folder above it.
            if !is_inside && !real.ends_with(super::settings::FILE_NAME) {
                return Err(ReadError::Io("it leads outside the project".to_owned()));
            }
        }
        let bytes = disk::read_file(path, known_regular)?;
        let mut shared = self.by_content.entry(xxhash_rust::xxh3::xxh3_128(&bytes)).or_default();
        Ok(shared.upgrade().unwrap_or_else(|| {
            let (text, encoding) = encoding::decode(bytes);
            let source = Arc::new(Source::new(text, encoding));
            *shared = Arc::downgrade(&source);
            source
        }))
    }

    /// An open file counts as present even where it, or its folder, is not on disk.
    fn refresh_ancestors(&mut self, path: &Utf8Path) {
        for folder in path.ancestors().skip(1) {
            self.refresh_listing(folder);
            if folder.is_dir() {
                break;
            }
        }
    }

    fn refresh_listing(&mut self, folder: &Utf8Path) {
        let Some(old) = self.listings.get(&*ProjectPath::key(folder)).map(|it| Arc::clone(&it))
        else {
            return;
        };
        let new = self.read_listing(folder);
        if *old == new {
            return;
        }
        for name in old.entries.keys().chain(new.entries.keys()) {
            if old.entries.get(name) != new.entries.get(name) {
                self.memo.changed::<EntryKind>(&folder.join(&**name));
            }
        }
        self.memo.changed::<Listing>(folder);
        self.recent_referrers.clear();
        self.listings.insert(ProjectPath::of(folder), Arc::new(new));
    }

    /// Reads one file again, if it has been read.
    pub fn refresh_file(&mut self, path: &Utf8Path) {
        let Some(old) = self.sources.get(&*ProjectPath::key(path)).map(|it| it.clone()) else {
            return;
        };
        let new = self.read_source(path, false);
        let is_same = match (&old, &new) {
            (Ok(old), Ok(new)) => Arc::ptr_eq(old, new),
            _ => old.err() == new.clone().err(),
        };
        if !is_same {
            self.sources.insert(ProjectPath::of(path), new);
            self.memo.changed::<Saved>(path);
            self.recent_referrers.clear();
        }
    }
}
