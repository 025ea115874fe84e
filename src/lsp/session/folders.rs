//! The folders that the session checks.

use camino::Utf8PathBuf;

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

    pub(super) fn index_folders(&mut self) {
        for folder in self.workspace.tops() {
            if self.indexer.covers(&folder) {
                continue;
            }
            self.workspace.snapshot.accept_spelling(&folder);
            self.watcher.watch_tree(&folder);
            self.indexer.add(&folder);
            self.needs_refresh = true;
            if self.workspace.client.progress && self.progress.is_none() {
                self.progress = Some(self.workspace.outbox.progress("Indexing BMad files"));
            }
        }
    }
}
