//! Documents that the editor opens, changes and closes.

use camino::{Utf8Path, Utf8PathBuf};
use tower_lsp_server::ls_types as lsp;

use super::Session;
use crate::lsp::documents::{OnDisk, OpenDocument};

impl Session {
    pub fn open(&mut self, path: Utf8PathBuf, item: lsp::TextDocumentItem) {
        self.tell_pending(&path);
        let on_disk = if path.exists() {
            OnDisk::Present
        } else if self.workspace.client.opens_saved_files {
            OnDisk::Gone
        } else {
            OnDisk::NotYet
        };
        let (uri, version, text) = (item.uri, item.version, item.text.into());
        self.workspace.open.insert(path.clone(), OpenDocument { uri, version, text, on_disk });
        if on_disk != OnDisk::Gone {
            self.opened.insert(path.clone());
            self.edited.insert(path);
        }
    }

    pub fn edit(&mut self, path: Utf8PathBuf, params: &lsp::DidChangeTextDocumentParams) {
        let Some(document) = self.workspace.open.get_mut(&path) else { return };
        document.version = params.text_document.version;
        for change in &params.content_changes {
            document.apply(change, self.workspace.client.unit);
        }
        // Whoever types in a deleted file means to keep it.
        if document.on_disk == OnDisk::Gone {
            document.on_disk = OnDisk::NotYet;
        }
        self.edited.insert(path);
    }

    pub fn close(&mut self, path: &Utf8Path) {
        // First, while the client's own spelling of the URI is still known.
        self.withdraw(path);
        self.workspace.open.remove(path);
        self.absorb();
    }

    /// Takes the editor's text of a file out of the snapshot.
    fn withdraw(&mut self, path: &Utf8Path) {
        self.edited.remove(path);
        self.workspace.snapshot.close(path);
        self.publish(path, &self.indexer.report(&self.workspace.snapshot, path), false);
    }

    pub(super) fn follow_open_files(&mut self) {
        let mut gone = Vec::new();
        for (path, document) in &mut self.workspace.open {
            if path.exists() {
                if std::mem::replace(&mut document.on_disk, OnDisk::Present) == OnDisk::Gone {
                    self.edited.insert(path.clone());
                }
            } else if document.on_disk == OnDisk::Present {
                document.on_disk = OnDisk::Gone;
                gone.push(path.clone());
            }
        }
        gone.iter().for_each(|path| self.withdraw(path));
    }
}
