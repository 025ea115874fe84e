//! Reading again what may have changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{AllButTyping, Saved, Snapshot};
use crate::project::disk::Listing;
use crate::project::{EntryKind, ProjectPath};

impl Snapshot {
    /// Reads `paths` again, and everything known below them.
    pub fn refresh(&mut self, paths: &BTreeSet<Utf8PathBuf>) {
        let is_listed = |path: &&Utf8Path| self.listings.contains_key(&*ProjectPath::key(path));
        let trees: BTreeSet<&Utf8Path> = paths.iter().map(|it| &**it).filter(is_listed).collect();
        let mut folders: BTreeSet<_> =
            paths.iter().filter_map(|it| Some(it.parent()?.to_owned())).collect();
        let mut files = paths.clone();
        if !trees.is_empty() {
            let below = |path: &Utf8Path| {
                path.ancestors().any(|folder| trees.contains(folder)).then(|| path.to_owned())
            };
            folders.extend(self.listings.iter().filter_map(|known| below(known.key())));
            files.extend(self.texts.paths().filter_map(|path| below(&path)));
        }
        for folder in &folders {
            self.refresh_listing(folder);
        }
        for file in &files {
            self.refresh_file(file);
        }
        self.texts.tidy();
    }

    /// Reads everything known again, for when changes may have been missed.
    pub fn refresh_all(&mut self) {
        let folders = self.listings.iter().map(|known| known.key().to_path_buf()).collect();
        self.refresh(&folders);
    }

    /// Makes the file count as holding `bytes` on disk or, with `None`, as not being there.
    pub fn suppose(&mut self, path: &Utf8Path, bytes: Option<Vec<u8>>) {
        self.supposed.insert(ProjectPath::of(path).into(), bytes);
        path.ancestors().skip(1).for_each(|folder| self.refresh_listing(folder));
        self.refresh_file(path);
    }

    /// An open file counts as present even where it, or its folder, is not on disk.
    pub(super) fn refresh_ancestors(&mut self, path: &Utf8Path) {
        for folder in path.ancestors().skip(1) {
            self.refresh_listing(folder);
            if folder.is_dir() {
                break;
            }
        }
    }

    fn refresh_listing(&mut self, folder: &Utf8Path) {
        let Some(old) = self.listings.get(&*ProjectPath::key(folder)).map(|it| Arc::clone(&it))
        else {
            return;
        };
        let new = self.read_listing(folder);
        if *old == new {
            return;
        }
        for name in old.entries.keys().chain(new.entries.keys()) {
            if old.entries.get(name) != new.entries.get(name)
                || old.links.get(name) != new.links.get(name)
            {
                self.memo.changed::<EntryKind>(&folder.join(&**name));
            }
        }
        self.memo.changed::<Listing>(folder);
        self.memo.changed::<AllButTyping>("".into());
        self.listings.insert(ProjectPath::of(folder), Arc::new(new));
    }

    /// Reads one file again, if it has been read.
    pub fn refresh_file(&mut self, path: &Utf8Path) {
        if !self.texts.has(path) {
            return;
        }
        let read = self.read_source(path, false);
        if self.texts.replace(path, read) {
            self.memo.changed::<Saved>(path);
            self.memo.changed::<AllButTyping>("".into());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn supposed_files_bring_and_take_their_folders() {
        let mut project = Fixture::new("=== old/deep/a.md\n=== kept/b.md\nb\n");
        let root = project.root.clone();
        let snapshot = &mut project.snapshot;
        assert!(snapshot.source(&root.join("kept/b.md")).is_ok());
        snapshot.suppose(&root.join("old/deep/a.md"), None);
        snapshot.suppose(&root.join("new/deep/c.md"), Some(b"c".into()));
        snapshot.suppose(&root.join("kept/b.md"), Some(b"then".into()));
        assert_eq!(snapshot.listing(&root).folders().collect::<Vec<_>>(), ["kept", "new"]);
        let paths = &snapshot.files_under(&root).paths;
        let texts: Vec<_> =
            paths.iter().map(|it| snapshot.source(it).unwrap().text.clone()).collect();
        assert_eq!(texts, ["then", "c"]);
        assert!(snapshot.source(&root.join("old/deep/a.md")).is_err());
    }
}
