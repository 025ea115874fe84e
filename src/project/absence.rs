//! Why a file is not there.

use camino::Utf8Path;

use super::Snapshot;

/// The first step on the way to `path` that does not exist: a folder, or `path` itself.
pub fn outermost<'a>(snapshot: &Snapshot, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
    path.ancestors().take_while(|it| snapshot.entry(it).is_none()).last()
}

/// Whether `path` is missing as it would be from any clone, and so may be there for its author.
/// Inside an ignored folder that is here, a missing file is really missing.
pub fn is_left_out_by_git(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> bool {
    let present = outermost(snapshot, path).and_then(Utf8Path::parent);
    present.is_some_and(|folder| {
        snapshot.is_git_ignored(project, path) && !snapshot.is_git_ignored(project, folder)
    })
}
