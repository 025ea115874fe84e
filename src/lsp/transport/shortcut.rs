//! Lets an edit skip the protocol library, which saves it waking a thread and two rounds of JSON.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;
use tower_lsp_server::ls_types::DidChangeTextDocumentParams;
use tower_lsp_server::ls_types::notification::{DidChangeTextDocument, Notification};

/// Counts the frames that go the long way, since an edit must not overtake one.
#[derive(Default)]
pub struct Traffic {
    sent: AtomicUsize,
    read: AtomicUsize,
    handled: AtomicUsize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    #[serde(rename = "jsonrpc")]
    _version: String,
    method: String,
    params: DidChangeTextDocumentParams,
}

impl Traffic {
    pub(super) fn note_sent(&self) {
        self.sent.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn note_read(&self) {
        self.read.fetch_add(1, Ordering::SeqCst);
    }

    /// The runtime has nothing left to run, so each frame that it read has reached the worker.
    pub fn note_idle(&self) {
        self.handled.store(self.read.load(Ordering::SeqCst), Ordering::SeqCst);
    }

    /// The edit in `body`, if it needs no repair and nothing is ahead of it.
    pub(super) fn unhindered_edit(&self, body: &[u8]) -> Option<DidChangeTextDocumentParams> {
        if self.handled.load(Ordering::SeqCst) != self.sent.load(Ordering::SeqCst) {
            return None;
        }
        let edit: Edit = serde_json::from_slice(body).ok()?;
        (edit.method == DidChangeTextDocument::METHOD).then_some(edit.params)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDIT: &str = r#"{"jsonrpc":"2.0","method":"textDocument/didChange",
        "params":{"textDocument":{"uri":"file:///a.md","version":2},"contentChanges":[]}}"#;

    #[test]
    fn an_edit_overtakes_nothing_and_only_an_edit_takes_the_shortcut() {
        let traffic = Traffic::default();
        let passes = |body: &str| traffic.unhindered_edit(body.as_bytes()).is_some();
        for stage in [Traffic::note_sent, Traffic::note_idle, Traffic::note_read] {
            stage(&traffic);
            assert!(!passes(EDIT));
        }
        traffic.note_idle();
        assert!(passes(EDIT));
        assert!(!passes(&EDIT.replace("didChange", "didSave")));
        assert!(!passes(&EDIT.replacen('{', "{\"id\":1,", 1)));
    }
}
