//! The first reading of a folder or a file.

use std::ops::Bound;
use std::sync::Arc;

use camino::Utf8Path;

use super::{Read, Snapshot};
use crate::project::disk::{self, Listing};
use crate::project::reserved::BASELINE_FILE;
use crate::project::{EntryKind, ProjectPath, ReadError, checkouts, paths, settings};

impl Snapshot {
    pub(super) fn untracked_entry(&self, path: &Utf8Path) -> Option<EntryKind> {
        let Some((folder, name)) = paths::split(path) else {
            return Some(EntryKind::Folder);
        };
        self.with_listing(folder, |listing| match listing.error {
            // A folder that may be entered but not listed.
            Some(ReadError::Io(_)) if path.is_dir() => Some(EntryKind::Folder),
            _ => listing.entries.get(name).copied(),
        })
    }

    pub(super) fn with_listing<T>(
        &self,
        folder: &Utf8Path,
        read: impl FnOnce(&Arc<Listing>) -> T,
    ) -> T {
        if let Some(known) = self.listings.get(&*ProjectPath::key(folder)) {
            return read(&known);
        }
        // A folder's creation or replacement is only seen from its parent.
        if self.before_listing.is_some() {
            self.untracked_entry(folder);
        }
        let listing = Arc::new(self.read_listing(folder));
        read(&self.listings.entry(ProjectPath::of(folder)).or_insert(listing))
    }

    pub(super) fn read_listing(&self, folder: &Utf8Path) -> Listing {
        if let Some(watch) = &self.before_listing {
            watch(folder);
        }
        let mut listing = Listing::read(folder);
        if listing.error.is_none() && self.has_wrong_case(folder) {
            return Listing::in_wrong_case();
        }
        self.add_supposed(folder, &mut listing);
        for (name, kind) in self.open.keys().filter_map(|open| step_towards(open, folder)) {
            listing.entries.entry(name.into()).or_insert(kind);
        }
        listing
    }

    fn add_supposed(&self, folder: &Utf8Path, listing: &mut Listing) {
        let after = self.supposed.range::<Utf8Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        let steps = after.map_while(|(path, _)| step_towards(path, folder));
        let mut steps: Vec<_> = steps.collect();
        steps.dedup();
        for (name, kind) in steps {
            let path = folder.join(name);
            let is_there = match self.supposed.get(&path) {
                Some(bytes) => bytes.is_some(),
                None => {
                    let mut inner = Listing::read(&path);
                    self.add_supposed(&path, &mut inner);
                    !inner.entries.is_empty()
                }
            };
            if is_there {
                listing.entries.insert(name.into(), kind);
                listing.error = None;
            } else {
                listing.entries.remove(name);
            }
        }
    }

    pub(super) fn read_source(&self, path: &Utf8Path, known_regular: bool) -> Read {
        let bytes = match self.supposed.get(path) {
            Some(bytes) => bytes.clone().ok_or(ReadError::NotFound)?,
            None => self.read_bytes(path, known_regular)?,
        };
        self.texts.decode(bytes)
    }

    fn read_bytes(&self, path: &Utf8Path, known_regular: bool) -> Result<Vec<u8>, ReadError> {
        if let Some(project) = &self.within {
            let real = path.canonicalize()?;
            let is_inside =
                real.strip_prefix(project).is_ok_and(|it| it.iter().all(|part| part != ".git"));
            // These may govern a project from a folder above it.
            let governs = [settings::FILE_NAME, BASELINE_FILE, ".gitignore"];
            // A worktree's personal configuration may be the main checkout's.
            let is_personal = || {
                let main = Utf8Path::from_path(project).and_then(checkouts::in_main);
                let custom = main.and_then(|main| main.join("_bmad/custom").canonicalize().ok());
                real.parent() == custom.as_deref() && real.to_string_lossy().ends_with(".user.toml")
            };
            if !is_inside && !governs.iter().any(|name| real.ends_with(name)) && !is_personal() {
                return Err(ReadError::Io("it leads outside the project".to_owned()));
            }
        }
        if self.is_linked_out(path) && path.exists() {
            return Err(ReadError::LinkedOut);
        }
        if let Some(watch) = &self.before_listing
            && self.untracked_link(path).is_some()
        {
            watch(path);
        }
        disk::read_file(path, known_regular)
    }
}

/// The entry of `folder` that is, or leads to, the file at `path`.
fn step_towards<'a>(path: &'a Utf8Path, folder: &Utf8Path) -> Option<(&'a str, EntryKind)> {
    let mut parts = paths::below(path, folder)?.iter();
    let name = parts.next()?;
    Some((name, if parts.next().is_some() { EntryKind::Folder } else { EntryKind::File }))
}
