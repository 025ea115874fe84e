//! Whose a v4 file is.

use super::root_of;
use crate::method::shipped;
use crate::project::stock::Provenance;
use crate::project::{Document, Snapshot};

pub fn of(snapshot: &Snapshot, document: &Document) -> Provenance {
    if let Some(recorded) = Provenance::recorded(snapshot, document) {
        return recorded;
    }
    let Some(root) = root_of(snapshot, document) else { return Provenance::Team };
    if root.folder.file_name().is_some_and(|name| name.starts_with('.')) {
        return Provenance::Altered;
    }
    let has = |path: &str| snapshot.entry(&root.project.join(path)).is_some();
    let is_whole_source =
        has("bmad-core") && has("common") && (has("expansion-packs") || has("tools"));
    if is_whole_source && shipped::is_vendored(snapshot, &root.project) {
        return Provenance::Stock;
    }
    // Teams also copy `bmad-core/` by hand, in place of installing it.
    let is_in_use = ["docs/stories", "docs/prd", "docs/prd.md"].into_iter().any(has);
    let is_copied =
        has("bmad-core") && (is_in_use || shipped::is_vendored(snapshot, &root.project));
    if is_copied { Provenance::Altered } else { Provenance::Team }
}
