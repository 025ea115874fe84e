//! Watches the folders that the snapshot has read, and no others. Agents write files
//! behind the editor's back, and most editors do not report that.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode,
    Watcher as _,
};

/// What has happened on disk since it was last read.
#[derive(Default)]
pub struct Changes {
    /// Files whose bytes changed.
    pub written: BTreeSet<Utf8PathBuf>,
    /// Files and folders that came, went, or changed in some unknown way.
    pub replaced: BTreeSet<Utf8PathBuf>,
    pub overflowed: bool,
}

impl Changes {
    pub fn add(&mut self, event: Event) {
        self.overflowed |= event.need_rescan();
        let is_write =
            matches!(event.kind, EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Any));
        let paths = event.paths.into_iter().filter_map(|path| Utf8PathBuf::try_from(path).ok());
        if is_write { &mut self.written } else { &mut self.replaced }.extend(paths);
    }
}

pub struct Watcher(Mutex<State>);

struct State {
    is_started: bool,
    backend: Option<RecommendedWatcher>,
    trees: Vec<Utf8PathBuf>,
    unwatched: BTreeSet<Utf8PathBuf>,
}

impl Watcher {
    pub fn new(on_event: impl Fn(Event) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<Event>| event.into_iter().for_each(&on_event);
        let backend = RecommendedWatcher::new(
            handler,
            Config::default().with_event_kinds(EventKindMask::CORE),
        );
        Self(Mutex::new(State {
            is_started: false,
            backend: backend.ok(),
            trees: Vec::new(),
            unwatched: BTreeSet::new(),
        }))
    }

    /// Tells whether this call started it. Folders read before that must be read again.
    pub fn start(&self) -> bool {
        !std::mem::replace(&mut self.state().is_started, true)
    }

    pub fn watch(&self, folder: &Utf8Path) {
        let mut state = self.state();
        if !state.is_started || state.trees.iter().any(|tree| folder.starts_with(tree)) {
            return;
        }
        let outcome =
            state.backend.as_mut().map(|it| it.watch(folder.as_ref(), RecursiveMode::NonRecursive));
        if outcome
            .is_none_or(|it| it.is_err_and(|error| matches!(error.kind, ErrorKind::MaxFilesWatch)))
        {
            state.unwatched.insert(folder.to_owned());
        } else {
            state.unwatched.remove(folder);
        }
    }

    /// Outside Linux one watch covers a tree at no cost, and many single ones are slow.
    pub fn watch_tree(&self, top: &Utf8Path) {
        let mut state = self.state();
        let watch = |backend: &mut RecommendedWatcher| {
            backend.watch(top.as_ref(), RecursiveMode::Recursive).is_ok()
        };
        if !cfg!(target_os = "linux") && state.backend.as_mut().is_some_and(watch) {
            state.trees.push(top.to_owned());
        }
    }

    /// The folders that must be polled, because the system has run out of watches.
    pub fn unwatched(&self) -> BTreeSet<Utf8PathBuf> {
        self.state().unwatched.clone()
    }

    pub fn is_short_of_watches(&self) -> bool {
        !self.state().unwatched.is_empty()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
