//! Watches the folders that the snapshot has read, and no others. Agents write files
//! behind the editor's back, and most editors do not report that.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use notify::event::ModifyKind;
use notify::{
    Config, ErrorKind, Event, EventKind, EventKindMask, PollWatcher, RecommendedWatcher,
    RecursiveMode, Watcher as _,
};

use dashmap::DashMap;

use crate::project::paths::real_path;

/// Outside Linux one watch covers a tree at no cost, but a single folder costs as much as its
/// tree: watching `/` would wake the server at every write on the disk.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");
const POLL_INTERVAL: Duration = Duration::from_secs(2);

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

/// For each real path, the other paths that it was read by. Events name only the real one.
#[derive(Default)]
struct Aliases(DashMap<Utf8PathBuf, BTreeSet<Utf8PathBuf>>);

impl Aliases {
    fn add_to(&self, mut event: Event) -> Event {
        let real: Vec<Utf8PathBuf> =
            event.paths.iter().filter_map(|it| it.clone().try_into().ok()).collect();
        for path in &real {
            event.paths.extend(self.of(path).into_iter().map(Into::into));
            if let Some((folder, name)) = path.parent().zip(path.file_name()) {
                event.paths.extend(self.of(folder).iter().map(|it| it.join(name).into()));
            }
        }
        event
    }

    fn of(&self, real: &Utf8Path) -> BTreeSet<Utf8PathBuf> {
        self.0.get(real).map(|it| it.clone()).unwrap_or_default()
    }
}

pub struct Watcher {
    state: Mutex<State>,
    aliases: Arc<Aliases>,
}

struct State {
    is_started: bool,
    backend: Option<RecommendedWatcher>,
    /// Where whole trees are watched, this looks after the folders outside them.
    poller: Option<PollWatcher>,
    trees: Vec<Utf8PathBuf>,
    unwatched: BTreeSet<Utf8PathBuf>,
}

impl Watcher {
    pub fn new(on_event: impl Fn(Event) + Send + 'static) -> Self {
        Self::with(WATCHES_TREES.then_some(POLL_INTERVAL), on_event)
    }

    fn with(poll_interval: Option<Duration>, on_event: impl Fn(Event) + Send + 'static) -> Self {
        let (aliases, on_event) = (Arc::<Aliases>::default(), Arc::new(Mutex::new(on_event)));
        let known = Arc::clone(&aliases);
        let handler = move |event: notify::Result<Event>| {
            if let (Ok(event), Ok(on_event)) = (event, on_event.lock()) {
                on_event(known.add_to(event));
            }
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let backend = RecommendedWatcher::new(handler.clone(), config).ok();
        let poller = poll_interval.and_then(|interval| {
            // A folder's own time moves with every entry, and would have all below it read again.
            let is_touch =
                |event: &Event| event.kind.is_modify() && event.paths.iter().all(|it| it.is_dir());
            let handler = move |event: notify::Result<Event>| {
                if !event.as_ref().is_ok_and(is_touch) {
                    handler(event);
                }
            };
            PollWatcher::new(handler, Config::default().with_poll_interval(interval)).ok()
        });
        let (trees, unwatched) = Default::default();
        let state = State { is_started: false, backend, poller, trees, unwatched };
        Self { state: Mutex::new(state), aliases }
    }

    /// Tells whether this call started it. Folders read before that must be read again.
    pub fn start(&self) -> bool {
        !std::mem::replace(&mut self.state().is_started, true)
    }

    /// Watches a folder, or the file that a link leads to.
    pub fn watch(&self, path: &Utf8Path) {
        let mut state = self.state();
        if !state.is_started {
            return;
        }
        let Some(real) = real_path(path) else { return };
        if real != path {
            self.aliases.0.entry(real.clone()).or_default().insert(path.to_owned());
        }
        // Only its folder sees a link's target being replaced.
        let above = if path.is_symlink() { real.parent() } else { None };
        let own = real.is_dir().then_some(&*real);
        if above.into_iter().chain(own).all(|folder| state.watch_folder(folder)) {
            state.unwatched.remove(path);
        } else {
            state.unwatched.insert(path.to_owned());
        }
    }

    pub fn watch_tree(&self, top: &Utf8Path) {
        let state = &mut *self.state();
        if let (Some(_), Some(backend), Some(top)) =
            (&state.poller, &mut state.backend, real_path(top))
            && backend.watch(top.as_ref(), RecursiveMode::Recursive).is_ok()
        {
            state.trees.push(top);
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
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Fails only where the system has no watch to give.
    fn watch_folder(&mut self, real: &Utf8Path) -> bool {
        if self.trees.iter().any(|tree| real.starts_with(tree)) {
            return true;
        }
        let outcome = match (&mut self.poller, &mut self.backend) {
            (Some(poller), _) => poller.watch(real.as_ref(), RecursiveMode::NonRecursive),
            (None, Some(backend)) => backend.watch(real.as_ref(), RecursiveMode::NonRecursive),
            (None, None) => return false,
        };
        !outcome.is_err_and(|error| matches!(error.kind, ErrorKind::MaxFilesWatch))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn where_trees_are_watched_a_linked_folder_is_polled_and_keeps_its_name() {
        let project = Fixture::new("=== tree/a.md\n=== outside/a.md\n");
        let (tree, link) = (project.root.join("tree"), project.root.join("tree/link"));
        let (sender, events) = std::sync::mpsc::channel();
        let watcher =
            Watcher::with(Some(Duration::from_millis(20)), move |event| _ = sender.send(event));
        watcher.start();
        watcher.watch_tree(&tree);
        std::os::unix::fs::symlink("../outside", &link).unwrap();
        watcher.watch(&link);
        std::fs::write(project.root.join("outside/new.md"), "").unwrap();
        let mut events = std::iter::from_fn(|| events.recv_timeout(Duration::from_secs(60)).ok());
        assert!(events.any(|event| event.paths.contains(&link.join("new.md").into())));
    }
}
