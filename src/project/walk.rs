//! Which folders are searched. Dot-folders and git-ignored ones are: installs live there.

use std::path::{Path, PathBuf};

use camino::{Utf8Path, Utf8PathBuf};

use super::{EntryKind, Snapshot, settings};
use crate::syntax::Format;

/// Never walked, and so never watched.
pub const SKIPPED: [&str; 9] =
    ["node_modules", "target", ".git", ".hg", ".svn", ".jj", ".venv", "__pycache__", ".next"];

pub struct Walk {
    top: Utf8PathBuf,
    /// Each symbolic link that was followed, with where it led.
    followed: Vec<(Utf8PathBuf, PathBuf)>,
}

impl Walk {
    pub fn new(top: &Utf8Path) -> Self {
        Self { top: top.to_owned(), followed: Vec::new() }
    }

    pub fn top(&self) -> &Utf8Path {
        &self.top
    }

    /// A folder's files in a format that BMad uses, and the folders to go on to.
    pub fn enter(
        &mut self,
        snapshot: &Snapshot,
        folder: &Utf8Path,
    ) -> (Vec<Utf8PathBuf>, Vec<Utf8PathBuf>) {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        let settings = settings::governing(snapshot, folder);
        for (name, kind) in snapshot.listing(folder).iter() {
            if !kind.is_folder() {
                files.extend(Format::of(name).map(|_| folder.join(name)));
                continue;
            }
            let path = folder.join(name);
            if !SKIPPED.contains(&name)
                && !settings.excludes(&path)
                && (kind == EntryKind::Folder || self.follows(&path))
            {
                folders.push(path);
            }
        }
        (files, folders)
    }

    /// A link is followed once, and only to a place that the walk does not reach anyway.
    fn follows(&mut self, link: &Utf8Path) -> bool {
        let real = |path: &Utf8Path| path.canonicalize().ok();
        let (Some(top), Some(target), Some(home)) =
            (real(&self.top), real(link), link.parent().and_then(real))
        else {
            return false;
        };
        let is_skipped =
            |inside: &Path| inside.iter().any(|part| SKIPPED.iter().any(|name| part == *name));
        let is_walked = target.strip_prefix(&top).is_ok_and(|inside| !is_skipped(inside));
        // An install is known by its name, so a link with such a name is a new place.
        let is_named = link.file_name().is_some_and(|name| name.contains("bmad"));
        self.followed.retain(|(known, _)| known != link);
        let is_new = (is_named || !is_walked)
            && !top.starts_with(&target)
            && !home.starts_with(&target)
            && !self.followed.iter().any(|(_, seen)| target.starts_with(seen));
        if is_new {
            self.followed.push((link.to_owned(), target));
        }
        is_new
    }
}
