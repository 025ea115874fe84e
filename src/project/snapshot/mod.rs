//! The disk with unsaved text laid over it.
//!
//! Everything is read on first use and kept until `refresh` finds it changed or `evict` lets go
//! of it. So no answer waits for an index, and none can be wrong because an index is unfinished.
//!
//! The snapshot makes documents by asking dialects and kinds of file, and those ask the snapshot.
//! Since these types name each other, they share this module.

mod dialect;
mod document;
mod facts;
mod file_kind;
mod footprint;
mod homes;
mod links;
mod names;
mod query;
mod reading;
mod reference;
mod refresh;
mod resolution;
pub mod settings;
mod source;
pub mod stock;
mod texts;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::dialect::{Dialect, Dialects};
pub use self::document::{Document, FileInfo, LazyFacts, Overlay};
pub use self::facts::{Facts, PROBE, Symbol};
pub use self::file_kind::{FileKind, Hint, MarkupUse, Origin, Resource, Standing};
pub use self::footprint::Footprint;
pub use self::homes::{Homes, Sharded};
pub use self::query::Query;
pub use self::reference::{Candidate, Lookup, Need, Reference, ReferenceKind};
pub use self::resolution::{Found, Location, Resolution};
pub use self::source::Source;
use self::texts::Texts;
use super::disk::{EntryKind, Listing};
use super::memo::Memo;
use super::{ProjectPath, ReadError};
use crate::syntax::Parsers;
use crate::syntax::encoding::Encoding;

type Read = Result<Arc<Source>, ReadError>;
type FolderObserver = Box<dyn Fn(&Utf8Path) + Send + Sync>;

/// Hears, before each file of a long job, how many of how many are done, and again at the end.
pub type ProgressObserver = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// Names a file's bytes on disk as an input, apart from its text in an editor.
struct Saved;

/// Names, as one input, all that can change apart from the text in an editor.
struct AllButTyping;

/// Names, as one input, the product's own files, which only git reads.
struct SourceCode;

struct OpenFile {
    source: Read,
    parsers: Mutex<Parsers>,
}

/// Paths are absolute and hold no `.` or `..`.
#[derive(Default)]
pub struct Snapshot {
    dialects: Dialects,
    pub(super) memo: Memo<Self>,
    listings: DashMap<ProjectPath, Arc<Listing>, FxBuildHasher>,
    texts: Texts,
    open: FxHashMap<ProjectPath, OpenFile>,
    before_listing: Option<FolderObserver>,
    pub on_progress: Option<ProgressObserver>,
    /// The name of a rule that is not run, since its findings would be thrown away.
    pub skipped_rule: Option<&'static str>,
    /// The real path of the folder that every file read must lie in.
    within: Option<std::path::PathBuf>,
    link_guard: Option<Arc<links::Guard>>,
    /// Whether `exclude` in the settings is passed over.
    pub(super) sees_excluded: bool,
    /// Folders that are found however their letters are cased.
    accepted: Vec<Utf8PathBuf>,
    /// Bytes that stand in for a file on disk, or `None` for its absence.
    supposed: BTreeMap<Utf8PathBuf, Option<Vec<u8>>>,
    questions: Option<footprint::Questions>,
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
    pub fn reloaded(&self) -> Self {
        Self {
            within: self.within.clone(),
            link_guard: self.link_guard.clone(),
            accepted: self.accepted.clone(),
            texts: self.texts.sharing(),
            on_progress: self.on_progress.clone(),
            skipped_rule: self.skipped_rule,
            ..Self::new(self.dialects)
        }
    }

    /// The disk as it is now, with the same unsaved texts over it.
    pub fn with_unsaved(&self) -> Self {
        let copy =
            |open: &OpenFile| OpenFile { source: open.source.clone(), parsers: Mutex::default() };
        let open = self.open.iter().map(|(path, open)| (path.clone(), copy(open))).collect();
        Self { open, ..self.reloaded() }
    }

    /// The same files and unsaved texts with nothing excluded, for a change that must not stop
    /// halfway. `None` if `project` has no settings.
    pub fn with_excluded(&self, project: &Utf8Path) -> Option<Self> {
        let is_settings = |path: &Utf8PathBuf| path.file_name() == Some(settings::FILE_NAME);
        if settings::governing(self, project).file.is_none()
            && !self.files_under(project).paths.iter().any(is_settings)
        {
            return None;
        }
        Some(Self { sees_excluded: true, ..self.with_unsaved() })
    }

    pub fn dialects(&self) -> Dialects {
        self.dialects
    }

    /// The results of `work` for each file, in order. It uses every core, so a query must not call it.
    pub fn map_files<File: Sync, T: Send>(
        &self,
        files: &[File],
        work: impl Fn(&File) -> T + Sync,
    ) -> Vec<T> {
        let Some(observer) = &self.on_progress else {
            return files.par_iter().map(&work).collect();
        };
        let begun = AtomicUsize::new(0);
        let observed = |file| {
            observer(begun.fetch_add(1, Ordering::Relaxed), files.len());
            work(file)
        };
        let results = files.par_iter().map(observed).collect();
        observer(files.len(), files.len());
        results
    }

    pub fn listing(&self, folder: &Utf8Path) -> Arc<Listing> {
        let folder = &*self.stored(folder);
        self.memo.read::<Listing>(folder);
        self.questions.iter().for_each(|it| it.note_listing(folder));
        self.with_listing(folder, Arc::clone)
    }

    pub fn entry(&self, path: &Utf8Path) -> Option<EntryKind> {
        let path = &*self.stored(path);
        self.memo.read::<EntryKind>(path);
        self.questions.iter().for_each(|it| it.note_entry(path));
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
        if let Some(known) = self.texts.known(path) {
            return known;
        }
        let is_listed = self.untracked_entry(path) == Some(EntryKind::File);
        let is_regular = is_listed && !self.open.contains_key(&*ProjectPath::key(path));
        self.texts.add(path, self.read_source(path, is_regular))
    }

    /// Neither file is read again if they were the same when they were read.
    pub fn have_same_text(&self, a: &Utf8Path, b: &Utf8Path) -> bool {
        let digest = |path: &Utf8Path| {
            self.memo.read::<Source>(path);
            self.memo.read::<Saved>(path);
            if self.open.contains_key(&*ProjectPath::key(path)) {
                return None;
            }
            self.texts.digest(path).or_else(|| Some(self.source(path).ok()?.digest))
        };
        if digest(a).is_some_and(|it| Some(it) == digest(b)) {
            return true;
        }
        matches!((self.source(a), self.source(b)), (Ok(a), Ok(b)) if a.text == b.text)
    }

    /// Whether so much text has been read that `evict` is due.
    pub fn is_heavy(&self) -> bool {
        self.texts.is_heavy()
    }

    /// Lets go of the text and the trees of closed files. What was concluded from them stays, and
    /// whatever needs one again reads it again.
    pub fn evict(&mut self) {
        self.memo.evict();
        self.texts.evict();
    }

    pub fn is_open(&self, path: &Utf8Path) -> bool {
        self.memo.read::<OpenFile>(path);
        self.open.contains_key(&*ProjectPath::key(path))
    }

    /// Makes the value being computed outlast typing, and no other change.
    pub(super) fn read_all_but_typing(&self) {
        self.memo.read::<AllButTyping>("".into());
    }

    /// Makes the value being computed last only until `source_code_changed`.
    pub fn read_source_code(&self) {
        self.memo.read::<SourceCode>("".into());
    }

    pub fn source_code_changed(&mut self) {
        self.memo.changed::<SourceCode>("".into());
    }

    /// Runs `read` for a query that typing outdates only where it changes an open file's `Gist`.
    /// Any other change outdates it too.
    pub fn typed_through<Gist: Query, T>(&self, read: impl FnOnce() -> T) -> T {
        struct Nobody;
        self.read_all_but_typing();
        self.open_paths().for_each(|path| _ = self.get::<Gist>(path));
        self.memo.on_behalf_of::<Nobody, _>("".into(), read)
    }

    /// A query must not call it alone, since opening a file would not outdate that.
    pub(super) fn open_paths(&self) -> impl Iterator<Item = &Utf8Path> {
        self.open.keys().map(|path| &**path)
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
        let source = Source::checked(text, Encoding::Utf8).map(Arc::new);
        match self.open.get_mut(&*ProjectPath::key(path)) {
            Some(open) => open.source = source,
            None => {
                let open = OpenFile { source, parsers: Mutex::default() };
                self.open.insert(ProjectPath::of(path), open);
                self.memo.changed::<OpenFile>(path);
                self.memo.changed::<AllButTyping>("".into());
                self.refresh_ancestors(path);
            }
        }
        self.memo.edited::<Source>(path);
    }

    pub fn close(&mut self, path: &Utf8Path) {
        self.open.remove(&*ProjectPath::key(path));
        self.memo.changed::<OpenFile>(path);
        self.memo.changed::<AllButTyping>("".into());
        self.refresh_ancestors(path);
        self.refresh_file(path);
        self.memo.changed::<Source>(path);
    }
}
