//! The folders that the session checks.

use camino::{Utf8Path, Utf8PathBuf};
use tower_lsp_server::ls_types::MessageType;

use super::Session;
use crate::lsp::capabilities::ClientFlags;
use crate::lsp::indexer::Indexer;
use crate::lsp::outbox::Outgoing;

impl Session {
    pub fn configure(&mut self, client: ClientFlags, folders: Vec<Utf8PathBuf>) {
        tracing::info!(?folders, ?client, "initializing");
        (self.workspace.client, self.workspace.folders) = (client, folders);
        self.indexer = Indexer::new(client.with_stock);
    }

    pub fn start(&mut self) {
        if self.workspace.client.watches_files {
            self.workspace.outbox.send(Outgoing::WatchFiles);
        }
        self.index_folders();
    }

    pub fn change_folders(&mut self, removed: &[Utf8PathBuf], added: Vec<Utf8PathBuf>) {
        tracing::info!(?removed, ?added, "the workspace changed");
        self.workspace.folders.retain(|folder| !removed.contains(folder));
        self.workspace.folders.extend(added);
        if !removed.is_empty() {
            self.indexer = Indexer::new(self.workspace.client.with_stock);
            self.published.keys().for_each(|path| self.indexer.queue(path.clone()));
        }
        self.index_folders();
    }

    /// Tells the user, once, of an interrupted write at or above `path`. Only a command settles it.
    pub(super) fn tell_pending(&mut self, path: &Utf8Path) {
        for notice in crate::write::pending(path) {
            if self.told.insert(notice.clone()) {
                self.workspace.outbox.send(Outgoing::Message(MessageType::WARNING, notice));
            }
        }
    }

    pub(super) fn index_folders(&mut self) {
        for folder in self.workspace.tops() {
            if self.indexer.covers(&folder) {
                continue;
            }
            self.workspace.snapshot.accept_spelling(&folder);
            self.tell_pending(&folder);
            self.watcher.watch_tree(&folder);
            self.indexer.add(&folder);
            self.needs_refresh = true;
            if self.workspace.client.progress && self.progress.is_none() {
                self.progress = Some(self.workspace.outbox.progress("Indexing BMad files"));
            }
        }
    }
}
