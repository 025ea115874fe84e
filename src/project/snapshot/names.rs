//! Other names for a file: another letter case, other bytes for an accent, or a link.

use std::borrow::Cow;

use camino::{Utf8Path, Utf8PathBuf};

use super::Snapshot;
use crate::project::disk::Listing;
use crate::project::{EntryKind, paths};

impl Snapshot {
    /// `path` with its accents as the disk stores them. Finder decomposes what people type composed.
    pub fn stored<'a>(&self, path: &'a Utf8Path) -> Cow<'a, Utf8Path> {
        if path.as_str().is_ascii() {
            return path.into();
        }
        let Some((folder, name)) = paths::split(path) else { return path.into() };
        let folder = self.stored(folder);
        let mut stored = folder.join(name);
        if !name.is_ascii() {
            self.memo.read::<EntryKind>(&stored);
            if self.untracked_entry(&stored).is_none() {
                self.memo.read::<Listing>(&folder);
                let listing = self.with_listing(&folder, Clone::clone);
                stored = folder.join(listing.composed_alike(name).unwrap_or(name));
            }
        }
        stored.into()
    }

    /// A path that a user typed, in the letter case of the file that the system opens for it.
    pub fn with_disk_case(&self, path: &Utf8Path) -> Utf8PathBuf {
        let Some((folder, name)) = paths::split(path) else { return path.to_owned() };
        let folder = self.with_disk_case(folder);
        let listing = self.listing(&folder);
        let path = folder.join(name);
        if listing.entries.contains_key(name) || !path.exists() {
            return self.stored(&path).into_owned();
        }
        folder.join(listing.folded_alike(name).unwrap_or(name))
    }

    /// Lets an editor keep its own spelling of a workspace folder on a case-blind disk.
    pub fn accept_spelling(&mut self, folder: &Utf8Path) {
        self.accepted.push(folder.to_owned());
        if self.listing(folder).has_wrong_case {
            self.refresh_all();
        }
    }

    /// The real path of what `path` leads to, if it is a symbolic link.
    pub fn link_target(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        self.memo.read::<EntryKind>(path);
        self.untracked_link(path)
    }

    pub(super) fn untracked_link(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let (folder, name) = paths::split(path)?;
        self.with_listing(folder, |listing| listing.links.get(name).cloned())
    }

    /// Whether a folder that the system opens is listed only in another letter case.
    pub(super) fn has_wrong_case(&self, folder: &Utf8Path) -> bool {
        let Some((parent, name)) = paths::split(folder) else { return false };
        let above = self.with_listing(parent, Clone::clone);
        let mut given =
            self.accepted.iter().map(|it| &**it).chain(self.open.keys().map(|it| &**it));
        !above.entries.contains_key(name)
            && (above.has_wrong_case || above.folded_alike(name).is_some())
            && !given.any(|path| path.starts_with(folder))
    }
}
