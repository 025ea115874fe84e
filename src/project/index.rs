//! The files below a folder. Dot-folders and git-ignored ones count: installs live there.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;

use super::{Document, Move, Snapshot, layout, settings};
use crate::dialects::Format;
use crate::project::EntryKind;

/// Never walked, and so never watched.
const SKIPPED: [&str; 9] =
    ["node_modules", "target", ".git", ".hg", ".svn", ".jj", ".venv", "__pycache__", ".next"];

/// The files below a folder that are in a format BMad uses, in order.
#[derive(Default)]
pub struct Files {
    pub paths: Vec<Utf8PathBuf>,
    pub unreadable_folders: Vec<Utf8PathBuf>,
}

impl Snapshot {
    pub fn files_under(&self, top: &Utf8Path) -> Arc<Files> {
        self.derive(top, || {
            let mut files = Files::default();
            let mut followed = Vec::new();
            let mut pending = vec![top.to_owned()];
            while let Some(folder) = pending.pop() {
                let listing = self.listing(&folder);
                if matches!(listing.error, Some(super::ReadError::Io(_))) {
                    files.unreadable_folders.push(folder.clone());
                }
                let settings = settings::governing(self, &folder);
                for (name, kind) in listing.iter() {
                    if !kind.is_folder() {
                        files.paths.extend(Format::of(name).map(|_| folder.join(name)));
                        continue;
                    }
                    let path = folder.join(name);
                    if !SKIPPED.contains(&name)
                        && !settings.excludes(&path)
                        && (kind == EntryKind::Folder || is_new_ground(top, &path, &mut followed))
                    {
                        pending.push(path);
                    }
                }
            }
            files.paths.sort_unstable_by(|a, b| a.as_str().cmp(b.as_str()));
            files
        })
    }

    /// The documents of a project, and of the extra roots that its settings name.
    /// It works on every core, so `derive` must not call it.
    pub fn documents_of(&self, project: &Utf8Path) -> Vec<Arc<Document>> {
        let settings = settings::governing(self, project);
        let outside = settings.roots.iter().filter(|root| !root.starts_with(project));
        let folders = std::iter::once(project).chain(outside.map(|root| &**root));
        let documents = folders.flat_map(|folder| {
            let files = self.files_under(folder);
            files.paths.par_iter().filter_map(|path| self.document(path)).collect::<Vec<_>>()
        });
        documents.collect()
    }

    /// Whether `path` is an identical copy of a file that is reported in its place.
    pub fn is_copy(&self, path: &Utf8Path) -> bool {
        self.original_of(path).is_some()
    }

    pub fn original_of(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let place = self.place(path)?;
        layout::of(place.kind.dialect).original(self, path, &place)
    }

    pub fn companions(&self, moved: &Move) -> Vec<Move> {
        layout::ALL.iter().flat_map(|layout| layout.companions(self, moved)).collect()
    }
}

/// A link is followed once, and only to a place that the walk does not reach anyway.
fn is_new_ground(top: &Utf8Path, link: &Utf8Path, followed: &mut Vec<std::path::PathBuf>) -> bool {
    let (Ok(top), Ok(target)) = (top.canonicalize(), link.canonicalize()) else {
        return false;
    };
    let is_skipped =
        |inside: &std::path::Path| inside.iter().any(|it| SKIPPED.iter().any(|s| it == *s));
    let is_walked = target.strip_prefix(&top).is_ok_and(|inside| !is_skipped(inside));
    // An install is known by its name, so a link with such a name is a new place.
    let is_named = link.file_name().is_some_and(|name| name.contains("bmad"));
    let is_new = (is_named || !is_walked)
        && !top.starts_with(&target)
        && !followed.iter().any(|seen| target.starts_with(seen));
    if is_new {
        followed.push(target);
    }
    is_new
}
