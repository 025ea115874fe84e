//! The projects that an agent in some folder works in.

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::{Snapshot, Walk};

/// The search runs at every prompt, also where there is no BMad. These keep it short.
const MAX_DEPTH: usize = 3;
const MAX_FOLDERS: usize = 500;

/// The project that `folder` is in or, as at the top of a monorepo, those just below it. A project
/// that this misses is watched from the agent's first edit there.
pub fn around(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    if let Some(project) = snapshot.project_of(folder) {
        return vec![project];
    } else if std::env::home_dir().is_some_and(|home| home.starts_with(folder) && home.is_dir()) {
        // A system may ask for the user's consent before it lists their folders.
        return Vec::new();
    }
    let (mut walk, mut level, mut projects) = (Walk::new(folder), vec![folder.to_owned()], vec![]);
    for _ in 0..MAX_DEPTH {
        let inner = level.iter().flat_map(|folder| walk.enter(snapshot, folder).1);
        let in_this_checkout = inner.filter(|it| snapshot.entry(&it.join(".git")).is_none());
        let found: Vec<_>;
        (found, level) =
            in_this_checkout.take(MAX_FOLDERS).partition(|it| snapshot.project_of(it).is_some());
        projects.extend(found);
    }
    projects
}
