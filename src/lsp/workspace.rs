//! What the editor has open, laid over the disk. Requests are answered from this alone.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use super::capabilities::ClientFlags;
use super::documents::OpenDocument;
use super::outbox::Outbox;
use crate::project::Snapshot;

pub struct Workspace {
    pub snapshot: Snapshot,
    pub client: ClientFlags,
    pub outbox: Outbox,
    pub open: FxHashMap<Utf8PathBuf, OpenDocument>,
    /// The client's folders, and the projects of files that it opened outside them.
    pub folders: Vec<Utf8PathBuf>,
}

impl Workspace {
    /// The folders that lie in no other, in the client's order.
    pub fn tops(&self) -> Vec<Utf8PathBuf> {
        let is_inner = |folder: &Utf8Path| {
            self.folders.iter().any(|other| other != folder && folder.starts_with(other))
        };
        let mut seen = BTreeSet::new();
        self.folders.iter().filter(|it| !is_inner(it) && seen.insert(*it)).cloned().collect()
    }
}
