//! `install-manifest.yaml`: what the installer wrote, and its hashes.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use super::root::{MANIFEST, Root};
use crate::project::{Query, Snapshot, paths};
use crate::syntax::yaml;

struct Manifest(FxHashMap<Utf8PathBuf, String>);

pub fn hash(snapshot: &Snapshot, root: &Root, path: &Utf8Path) -> Option<String> {
    root.search.iter().find_map(|folder| snapshot.get::<Manifest>(folder).0.get(path).cloned())
}

/// Each file that the manifest in `folder` lists, with its hash.
pub fn files(snapshot: &Snapshot, folder: &Utf8Path) -> BTreeMap<Utf8PathBuf, String> {
    snapshot.get::<Manifest>(folder).0.clone().into_iter().collect()
}

fn read(snapshot: &Snapshot, folder: &Utf8Path) -> Manifest {
    let source = snapshot.first_file(folder, &MANIFEST).and_then(|it| snapshot.source(&it).ok());
    let root = source.map(|source| yaml::parse(&source.text).root).unwrap_or_default();
    let files = root.items_at(&["files"]).iter().filter_map(|file| {
        // An install made on Windows records backslashes.
        let path = file.text_at(&["path"])?.replace('\\', "/");
        let hash = file.text_at(&["hash"]).unwrap_or_default();
        Some((paths::join(folder.parent()?, path), hash.to_owned()))
    });
    Manifest(files.collect())
}

impl Query for Manifest {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Self> {
        Arc::new(read(snapshot, folder))
    }
}
