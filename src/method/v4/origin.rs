//! What a v4 file's place and name say of where it came from.

use camino::Utf8Path;

use super::{Root, V4File, manifest};
use crate::method::removed::Removed;
use crate::method::shipped;
use crate::project::{FileInfo, Origin, Query, Snapshot};

pub fn of(snapshot: &Snapshot, kind: V4File, place: &FileInfo, path: &Utf8Path) -> Origin {
    let has = |path: &str| snapshot.entry(&place.project.join(path)).is_some();
    let is_hidden = place.root.file_name().is_some_and(|name| name.starts_with('.'));
    let is_source = !is_hidden && has("bmad-core");
    if is_source && has("common") && shipped::is_vendored(snapshot, &place.project) {
        return Origin::Vendored;
    }
    // Teams also copy `bmad-core/` by hand, in place of installing it.
    let is_copied = || {
        ["docs/stories", "docs/prd", "docs/prd.md"].into_iter().any(has)
            || shipped::is_vendored(snapshot, &place.project)
    };
    if kind == V4File::CoreConfig {
        Origin::Configuration
    } else if path.file_stem().is_some_and(shipped::has_name)
        && (is_hidden || is_source && is_copied())
    {
        Origin::Shipped
    } else {
        Origin::Team
    }
}

pub fn is_disturbed(snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> bool {
    let Some(root) = Root::at(snapshot, &place.root) else { return false };
    root.search.iter().any(|it| snapshot.get::<RemovedFrom>(it).may_be_named_in(snapshot, path))
}

struct RemovedFrom;

impl Query for RemovedFrom {
    type Value = Removed;

    fn compute(snapshot: &Snapshot, root: &Utf8Path) -> Removed {
        let listed = manifest::files(snapshot, root).into_keys();
        Removed::among(snapshot, root.parent().unwrap_or(root), listed)
    }
}
