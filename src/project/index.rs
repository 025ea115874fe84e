//! The files and documents of a project.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Cutoff, Document, FileInfo, Move, Query, ReadError, Snapshot, Walk, paths, settings};

/// The files below a folder that are in a format BMad uses, in order.
#[derive(Default, PartialEq)]
pub struct Files {
    pub paths: Vec<Utf8PathBuf>,
    pub unreadable_folders: Vec<Utf8PathBuf>,
}

impl Files {
    pub fn has(&self, path: &Utf8Path) -> bool {
        self.paths.binary_search_by_key(&path.as_str(), |it| it.as_str()).is_ok()
    }
}

impl Query for Files {
    type Value = Arc<Self>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, top: &Utf8Path) -> Arc<Self> {
        let (mut files, mut walk) = (Self::default(), Walk::new(top));
        let mut pending = vec![top.to_owned()];
        while let Some(folder) = pending.pop() {
            if matches!(snapshot.listing(&folder).error, Some(ReadError::Io(_))) {
                files.unreadable_folders.push(folder.clone());
            }
            let (paths, folders) = walk.enter(snapshot, &folder);
            files.paths.extend(paths);
            pending.extend(folders);
        }
        files.paths.retain(|path| !walk.has_elsewhere(path));
        files.paths.sort_unstable_by(|a, b| a.as_str().cmp(b.as_str()));
        Arc::new(files)
    }
}

impl Snapshot {
    pub fn files_under(&self, top: &Utf8Path) -> Arc<Files> {
        self.get::<Files>(top)
    }

    /// The documents of a project, and of the extra roots that its settings name.
    /// It works on every core, so a query must not call it.
    pub fn documents_of(&self, project: &Utf8Path) -> Vec<Arc<Document>> {
        let in_folder = |folder: Utf8PathBuf| {
            self.map_files(&self.files_under(&folder).paths, |path| self.parsed(path))
        };
        self.folders_of(project).into_iter().flat_map(in_folder).flatten().collect()
    }

    pub fn folders_of(&self, project: &Utf8Path) -> Vec<Utf8PathBuf> {
        let settings = settings::governing(self, project);
        let outside = settings.roots.iter().filter(|root| !root.starts_with(project));
        std::iter::once(project.to_owned()).chain(outside.cloned()).collect()
    }

    /// Whether `path` is an identical copy of a file that is reported in its place.
    pub fn is_copy(&self, path: &Utf8Path) -> bool {
        self.original_of(path).is_some()
    }

    pub fn original_of(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let place = self.place(path)?;
        place.kind.original(self, path, &place).or_else(|| self.linked_original(path, &place))
    }

    /// The document of the same kind and project that a linked file leads to.
    fn linked_original(&self, path: &Utf8Path, place: &FileInfo) -> Option<Utf8PathBuf> {
        let target = self.link_target(path)?;
        let original =
            place.project.join(target.strip_prefix(paths::real_path(&place.project)?).ok()?);
        let theirs = self.place(&original)?;
        (theirs.project == place.project && theirs.kind.is_same(&*place.kind)).then_some(original)
    }

    pub fn companions(&self, moved: &Move) -> Vec<Move> {
        self.dialects().iter().flat_map(|dialect| dialect.companions(self, moved)).collect()
    }
}
