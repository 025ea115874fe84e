//! From a target to its uses, by an index that holds no text.

use std::sync::{Arc, Mutex, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};

use super::index::Files;
use super::{Document, FileId, Location, Need, Query, Snapshot, Upkeep};
use crate::syntax::Span;

/// A reference that leads to some location.
#[derive(Clone, Debug)]
pub struct Use {
    pub path: Utf8PathBuf,
    pub span: Span,
    pub need: Need,
}

/// Where a document's references lead, by file and then in the order of the text.
#[derive(Clone, Default)]
pub struct Targets(Arc<[Target]>);

/// There is one for each reference of a project, so it is small. Offsets are below 16 MiB.
struct Target {
    file: FileId,
    part: [u32; 2],
    written: [u32; 2],
    need: Need,
    names_file: bool,
}

/// The targets of each file of a project.
struct Referrers(Vec<(Arc<Files>, Vec<Targets>)>);

/// Holds the last `Referrers` of a project. Typing keeps them, and any other change drops them.
struct Recent;

impl Query for Recent {
    type Value = Arc<Mutex<Option<Arc<Referrers>>>>;

    fn compute(snapshot: &Snapshot, _project: &Utf8Path) -> Self::Value {
        snapshot.read_all_but_typing();
        Arc::default()
    }
}

fn packed(span: Option<Span>) -> [u32; 2] {
    span.map_or([u32::MAX; 2], |it| [it.start as u32, it.end as u32])
}

impl Query for Targets {
    type Value = Self;
    const UPKEEP: Upkeep = Upkeep::Renewed;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self {
        let Some(document) = snapshot.document(path) else { return Self::default() };
        let mut targets = Vec::new();
        snapshot.each_found(&document, |reference, found| {
            targets.push(Target {
                file: snapshot.file_id(&found.location.path),
                part: packed(found.location.span),
                written: packed(Some(reference.span)),
                need: reference.need,
                names_file: found.spelling.is_some(),
            });
        });
        targets.sort_by_key(|it| it.file);
        Self(targets.into())
    }
}

impl Targets {
    fn in_file(&self, file: FileId) -> impl Iterator<Item = &Target> {
        let first = self.0.partition_point(|it| it.file < file);
        self.0[first..].iter().take_while(move |it| it.file == file)
    }
}

impl Snapshot {
    /// The references to `target` in the project of `from`, by path. Those to a part of a file
    /// count for the file if they name it. It works on every core, so a query must not call it.
    pub fn uses_in_project(&self, from: &Document, target: &Location) -> Vec<Use> {
        self.uses_among(&self.referrers(&from.place.project), from, target)
    }

    /// The same, fast enough for every keystroke. It misses a closed document whose reference
    /// has come to lead to the target's file only through the unsaved edits of another.
    pub fn recent_uses(&self, from: &Document, target: &Location) -> Vec<Use> {
        let project = &from.place.project;
        let recent =
            self.get::<Recent>(project).lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.uses_among(&recent.unwrap_or_else(|| self.referrers(project)), from, target)
    }

    fn referrers(&self, project: &Utf8Path) -> Arc<Referrers> {
        let of_folder = |folder: &Utf8PathBuf| {
            let files = self.files_under(folder);
            let targets = self.map_files(&files.paths, |path| self.get::<Targets>(path));
            (files, targets)
        };
        let all = Arc::new(Referrers(self.folders_of(project).iter().map(of_folder).collect()));
        let recent = self.get::<Recent>(project);
        *recent.lock().unwrap_or_else(PoisonError::into_inner) = Some(Arc::clone(&all));
        all
    }

    fn uses_among(&self, referrers: &Referrers, from: &Document, target: &Location) -> Vec<Use> {
        let (file, part) = (self.file_id(&target.path), packed(target.span));
        let mut paths = vec![&*from.path];
        for (files, targets) in &referrers.0 {
            let all = files.paths.iter().zip(targets);
            let referring = all.filter(|(_, targets)| targets.in_file(file).next().is_some());
            paths.extend(referring.map(|(path, _)| &**path));
            paths.extend(self.open_paths().filter(|path| files.has(path)));
        }
        paths.sort_by_key(|path| path.as_str());
        paths.dedup_by_key(|path| path.as_str());
        let mut uses = Vec::new();
        for (path, targets) in
            paths.iter().zip(self.map_files(&paths, |it| self.get::<Targets>(it)))
        {
            let is_use = |it: &&Target| it.part == part || (target.span.is_none() && it.names_file);
            uses.extend(targets.in_file(file).filter(is_use).map(|it| Use {
                path: path.to_path_buf(),
                span: Span::new(it.written[0] as usize, it.written[1] as usize),
                need: it.need,
            }));
        }
        uses
    }
}
