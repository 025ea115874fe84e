//! The server's state, and the order in which it catches up with changes: the edited
//! document first, then other open ones, and the rest of the workspace when typing pauses.

mod folders;
mod open_files;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp_server::ls_types::{
    self as lsp, MessageType, WorkDoneProgress, WorkDoneProgressReport,
};

use super::capabilities::ClientFlags;
use super::indexer::{Indexer, Report};
use super::outbox::{Outbox, Outgoing};
use super::transport;
use super::watcher::{Changes, Watcher};
use super::workspace::Workspace;
use crate::check::visibility;
use crate::project::walk;
use crate::sprint::Artifact;
use crate::write;

const TYPING_PAUSE: Duration = Duration::from_millis(200);
/// Lets the editor open its first document before indexing takes the cores.
const START_DELAY: Duration = Duration::from_millis(50);
/// Lets a program finish writing a file before it is read.
const DISK_SETTLING: Duration = Duration::from_millis(25);
/// An agent writes code in bursts, and each look at its claims runs git.
const CODE_SETTLING: Duration = Duration::from_secs(1);
const FILES_PER_REPORT: usize = 500;
const POLL_INTERVAL: Duration = Duration::from_secs(2);

pub struct Session {
    pub workspace: Workspace,
    indexer: Indexer,
    watcher: Arc<Watcher>,
    /// Open documents whose text the snapshot has not seen yet.
    edited: BTreeSet<Utf8PathBuf>,
    /// Those of them that were just opened.
    opened: BTreeSet<Utf8PathBuf>,
    /// Open documents that a change elsewhere may affect.
    affected: BTreeSet<Utf8PathBuf>,
    disk: Option<(Changes, Instant)>,
    published: FxHashMap<Utf8PathBuf, Vec<lsp::Diagnostic>>,
    resume_indexing: Instant,
    next_poll: Option<Instant>,
    /// When to look at the stories' claims again, since the code has changed.
    next_claims: Option<Instant>,
    progress: Option<UnboundedSender<WorkDoneProgress>>,
    /// Whether lenses and hints in open documents may be out of date.
    needs_refresh: bool,
    /// What the user has been told of interrupted writes.
    told: BTreeSet<String>,
    /// The folder of the reports that are shown as files. It goes with the session.
    pub reports: Option<tempfile::TempDir>,
}

impl Session {
    pub fn new(outbox: Outbox, watcher: Watcher) -> Self {
        let watcher = Arc::new(watcher);
        let observer = Arc::clone(&watcher);
        Self {
            workspace: Workspace {
                snapshot: crate::dialects::snapshot().live(move |folder| observer.watch(folder)),
                client: ClientFlags::default(),
                outbox,
                open: FxHashMap::default(),
                folders: Vec::new(),
            },
            indexer: Indexer::default(),
            watcher,
            edited: BTreeSet::new(),
            opened: BTreeSet::new(),
            affected: BTreeSet::new(),
            disk: None,
            published: FxHashMap::default(),
            resume_indexing: Instant::now() + START_DELAY,
            next_poll: None,
            next_claims: None,
            progress: None,
            needs_refresh: false,
            told: BTreeSet::new(),
            reports: None,
        }
    }

    pub fn disk_changes(&mut self) -> &mut Changes {
        &mut self.disk.get_or_insert_with(|| (Changes::default(), Instant::now() + DISK_SETTLING)).0
    }

    /// Makes the snapshot current, as it must be for a request.
    pub fn catch_up(&mut self) {
        self.read_disk();
        self.check_edited();
    }

    pub fn time_to_next_step(&self) -> Option<Duration> {
        if !self.edited.is_empty() || !self.affected.is_empty() {
            return Some(Duration::ZERO);
        }
        let has_background_work =
            !self.indexer.is_idle() || self.needs_refresh || self.workspace.snapshot.is_heavy();
        let moments = [
            self.disk.as_ref().map(|(_, due)| *due),
            has_background_work.then_some(self.resume_indexing),
            self.next_poll,
            self.claims_due(),
        ];
        moments
            .into_iter()
            .flatten()
            .min()
            .map(|moment| moment.saturating_duration_since(Instant::now()))
    }

    pub fn step(&mut self) {
        let now = Instant::now();
        if !self.edited.is_empty() {
            self.check_edited();
        } else if let Some(path) = self.affected.pop_first() {
            self.publish(&path, &self.indexer.report(&self.workspace.snapshot, &path), false);
        } else if self.disk.as_ref().is_some_and(|(_, due)| *due <= now) {
            self.read_disk();
        } else if self.next_poll.is_some_and(|due| due <= now) {
            self.next_poll = Some(now + POLL_INTERVAL);
            let unwatched = self.watcher.unwatched();
            self.disk_changes().replaced.extend(unwatched);
        } else if self.claims_due().is_some_and(|due| due <= now) {
            self.next_claims = None;
            self.workspace.snapshot.source_code_changed();
            self.absorb();
        } else if self.workspace.snapshot.is_heavy() {
            self.workspace.snapshot.evict();
        } else if self.indexer.is_idle() {
            self.finish_indexing();
        } else {
            self.index_some();
        }
        if self.next_poll.is_none() && self.watcher.is_short_of_watches() {
            self.next_poll = Some(now + POLL_INTERVAL);
            let warning = "The system is out of file watches, so Callsheet polls for changes. \
                On Linux, raise fs.inotify.max_user_watches and max_user_instances.";
            tracing::warn!("{warning}");
            self.workspace.outbox.send(Outgoing::Message(MessageType::WARNING, warning.to_owned()));
        }
    }

    fn claims_due(&self) -> Option<Instant> {
        self.next_claims.map(|due| due.max(self.resume_indexing))
    }

    fn check_edited(&mut self) {
        let edited = std::mem::take(&mut self.edited);
        for path in &edited {
            self.workspace.snapshot.set_text(path, String::from(&self.workspace.open[path].text));
        }
        for path in &edited {
            if self.opened.remove(path) {
                self.publish_own_findings(path);
            }
            self.publish(path, &self.indexer.report(&self.workspace.snapshot, path), true);
            // With no workspace, or outside it, an open file brings in its own project.
            if let Some(place) = self.workspace.snapshot.place(path)
                && !self.indexer.covers(&place.project)
            {
                self.workspace.folders.push(place.project.clone());
                self.index_folders();
            }
            self.resume_indexing = Instant::now() + TYPING_PAUSE;
        }
        self.absorb();
        self.affected.retain(|path| !edited.contains(path));
        self.start_watching();
    }

    /// A story's whole check may wait for the sprint and for git. What goes ahead of it bears no
    /// version, so that a client which waits for one gets all findings.
    fn publish_own_findings(&mut self, path: &Utf8Path) {
        let snapshot = &self.workspace.snapshot;
        let is_of_sprint =
            snapshot.place(path).is_some_and(|it| it.of_kind::<Artifact>().is_some());
        if is_of_sprint && !self.published.contains_key(path) {
            let own = visibility::shown_first(snapshot, path);
            let diagnostics: Vec<_> =
                own.iter().map(|it| self.workspace.diagnostic_in(path, it)).collect();
            if let Some(uri) = self.workspace.uri(path).filter(|_| !diagnostics.is_empty()) {
                let params = lsp::PublishDiagnosticsParams { uri, diagnostics, version: None };
                transport::notify("textDocument/publishDiagnostics", &params);
            }
        }
    }

    /// Setting watches takes longer than the first check, so that check goes first.
    fn start_watching(&mut self) {
        if self.watcher.start() {
            self.workspace.snapshot.refresh_all();
            self.absorb();
        }
    }

    fn read_disk(&mut self) {
        let Some((changes, _)) = self.disk.take() else { return };
        tracing::debug!(?changes.written, ?changes.replaced, changes.overflowed, "the disk changed");
        self.follow_open_files();
        // The search for a project also watches the folders beside it, which are other people's.
        let folders = self.workspace.folders.clone();
        let is_ours =
            |home: &Utf8Path| folders.iter().any(|it| it.starts_with(home) || home.starts_with(it));
        let journals = changes
            .replaced
            .iter()
            .filter(|path| path.ends_with(write::JOURNAL) && path.parent().is_some_and(is_ours));
        journals.for_each(|journal| self.tell_pending(journal));
        if changes.overflowed {
            self.workspace.snapshot.refresh_all();
        }
        self.workspace.snapshot.refresh(&changes.replaced);
        changes.written.iter().for_each(|file| self.workspace.snapshot.refresh_file(file));
        self.absorb();
        // VS Code draws no lens for as long as refreshes keep coming, as from a busy folder above.
        let near = || changes.replaced.iter().chain(&changes.written).filter(|it| is_ours(it));
        let is_near = changes.overflowed || near().next().is_some();
        self.needs_refresh |= is_near && (!self.affected.is_empty() || !self.indexer.is_idle());
        let is_code = |path: &Utf8PathBuf| {
            let mut inside = folders.iter().filter_map(|it| path.strip_prefix(it).ok());
            inside.any(|it| !it.iter().any(|name| walk::SKIPPED.contains(&name)))
                && self.workspace.snapshot.place(path).is_none()
        };
        if changes.overflowed || near().any(is_code) {
            self.next_claims.get_or_insert(Instant::now() + CODE_SETTLING);
        }
    }

    fn absorb(&mut self) {
        self.affected.extend(self.indexer.absorb(&mut self.workspace.snapshot));
    }

    fn index_some(&mut self) {
        self.start_watching();
        let before = self.indexer.checked_count;
        for (path, report) in self.indexer.step(&self.workspace.snapshot) {
            self.publish(&path, &report, false);
        }
        if let Some(progress) = &self.progress
            && before / FILES_PER_REPORT != self.indexer.checked_count / FILES_PER_REPORT
        {
            let message = Some(format!("{} files", self.indexer.checked_count));
            let _ = progress.send(WorkDoneProgress::Report(WorkDoneProgressReport {
                message,
                ..Default::default()
            }));
        }
    }

    fn finish_indexing(&mut self) {
        let _progress = self.progress.take();
        tracing::debug!(checks = self.indexer.checked_count, "the workspace is checked");
        if !std::mem::take(&mut self.needs_refresh) || self.workspace.open.is_empty() {
            return;
        }
        if self.workspace.client.lens_refresh {
            self.workspace.outbox.send(Outgoing::RefreshLenses);
        }
        if self.workspace.client.hint_refresh {
            self.workspace.outbox.send(Outgoing::RefreshHints);
        }
    }

    /// `always` answers an edit even when nothing changed, so the client learns the version.
    fn publish(&mut self, path: &Utf8Path, report: &Report, always: bool) {
        let is_open = self.workspace.snapshot.is_open(path);
        let shown = if is_open || self.indexer.covers(path) { &report[..] } else { &[] };
        let diagnostics: Vec<_> =
            shown.iter().map(|it| self.workspace.diagnostic_in(path, it)).collect();
        if !always && self.published.get(path).map_or(&[][..], Vec::as_slice) == diagnostics {
            return;
        }
        if diagnostics.is_empty() {
            self.published.remove(path);
        } else {
            self.published.insert(path.to_owned(), diagnostics.clone());
        }
        let version =
            if is_open { self.workspace.open.get(path).map(|open| open.version) } else { None };
        tracing::debug!(%path, version, count = diagnostics.len(), "publishing diagnostics");
        if let Some(uri) = self.workspace.uri(path) {
            let params = lsp::PublishDiagnosticsParams { uri, diagnostics, version };
            transport::notify("textDocument/publishDiagnostics", &params);
        }
    }
}
