//! The working trees of a git repository, read from its files with no call of git.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};

use super::paths;

/// The top of the checkout that `folder` is in.
pub fn top(folder: &Utf8Path) -> Option<&Utf8Path> {
    folder.ancestors().find(|above| above.join(".git").exists())
}

/// Where git keeps the index of the checkout at `top`.
pub fn git_folder(top: &Utf8Path) -> Utf8PathBuf {
    let entry = top.join(".git");
    named_in(&entry, "gitdir:").unwrap_or(entry)
}

/// The real path of the checkout that `folder` is in, then those of its repository's other worktrees.
pub fn around(folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    let Some(top) = top(folder) else { return Vec::new() };
    let own = git_folder(top);
    let common = named_in(&own.join("commondir"), "").unwrap_or(own);
    let entries = common.join("worktrees").read_dir_utf8().into_iter().flatten().flatten();
    let linked = entries.filter_map(|entry| named_in(&entry.path().join("gitdir"), ""));
    let mut all = Vec::from_iter(paths::real_path(top));
    for entry in linked.chain([common.clone()]).filter(|it| it.ends_with(".git") && it.exists()) {
        all.extend(entry.parent().and_then(paths::real_path).filter(|it| !all.contains(it)));
    }
    all
}

/// The same place in the main checkout, for a `path` in a linked worktree.
pub fn in_main(path: &Utf8Path) -> Option<Utf8PathBuf> {
    let top = top(path)?;
    let common = named_in(&git_folder(top).join("commondir"), "")?;
    let main = common.parent().filter(|_| common.ends_with(".git"))?;
    Some(main.join(path.strip_prefix(top).ok()?))
}

/// The path that one of git's one-line files gives after `lead`.
fn named_in(file: &Utf8Path, lead: &str) -> Option<Utf8PathBuf> {
    let text = file.is_file().then(|| fs::read_to_string(file).ok())??;
    Some(paths::join(file.parent()?, text.strip_prefix(lead)?.trim()))
}
