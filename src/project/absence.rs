//! Why a file is not there.

use camino::Utf8Path;

use super::{Snapshot, paths};

/// The first step on the way to `path` that does not exist: a folder, or `path` itself.
pub fn outermost<'a>(snapshot: &Snapshot, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
    path.ancestors().take_while(|it| snapshot.entry(it).is_none()).last()
}

/// Whether `path` is missing as it would be from any clone, and so may be there for its author.
/// Inside an ignored folder that is here, a missing file is really missing, unless it has a
/// pattern of its own.
pub fn is_left_out_by_git(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> bool {
    let Some((missing, present)) =
        outermost(snapshot, path).and_then(|it| Some((it, it.parent()?)))
    else {
        return false;
    };
    is_unfetched_submodule(snapshot, present)
        || snapshot.is_git_ignored(project, path)
            && (!snapshot.is_git_ignored(project, present)
                || snapshot.is_named_in_gitignore(missing))
}

/// A plain clone has an empty folder for each.
fn is_unfetched_submodule(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    let is_listed_in = |top: &Utf8Path| {
        let (list, way) = (top.join(".gitmodules"), paths::relative(folder, top));
        let is_named =
            |line: &str| line.split_once('=').is_some_and(|(_, value)| value.trim() == way);
        snapshot.is_file(&list)
            && snapshot.saved_source(&list).is_ok_and(|it| it.text.lines().any(is_named))
    };
    snapshot.listing(folder).iter().next().is_none() && folder.ancestors().skip(1).any(is_listed_in)
}
