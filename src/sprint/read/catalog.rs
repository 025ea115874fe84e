//! A project's artifacts by kind. It reads listings and saved files, so typing never outdates it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::classify;
use super::tracker_file::TrackerFile;
use crate::links::{Folders, TRACKER};
use crate::project::{Query, Snapshot, paths};
use crate::sprint::facts::Artifact;
use crate::syntax::Format;

#[derive(Debug)]
pub struct Catalog {
    pub project: Utf8PathBuf,
    pub files: Vec<(Utf8PathBuf, Artifact)>,
    /// The one that BMad's workflows would use comes first.
    pub trackers: Vec<TrackerFile>,
    pub unreadable_folders: Vec<Utf8PathBuf>,
}

impl Query for Catalog {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        Arc::new(Self::read(snapshot, &Folders::of(snapshot, project)))
    }
}

impl Catalog {
    pub fn of(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        snapshot.get::<Self>(project)
    }

    pub fn of_kind(&self, kind: Artifact) -> impl Iterator<Item = &Utf8PathBuf> {
        self.files.iter().filter(move |(_, it)| *it == kind).map(|(path, _)| path)
    }

    /// Whether a tracker's `story_location` brought `path` in.
    pub fn tracks(&self, path: &Utf8Path) -> bool {
        self.files.binary_search_by(|(it, _)| it.as_str().cmp(path.as_str())).is_ok()
    }

    /// Whether workflows load the tracker at `path`: it is the main one, or another product's in the same top folder.
    pub fn is_in_force(&self, path: &Utf8Path) -> bool {
        let Some(main) = self.trackers.first() else { return false };
        let is_copy = path.file_stem().is_some_and(|stem| stem.contains('.'));
        let home = |path| paths::below(path, &self.project)?.iter().next();
        !classify::is_archived(&self.project, path)
            && (main.path == path || home(path) == home(&main.path) && !is_copy)
    }

    fn read(snapshot: &Snapshot, folders: &Folders) -> Self {
        let project = &folders.project;
        let with_kind = |path: Utf8PathBuf| {
            let format = Format::of(path.file_name()?)
                .filter(|it| matches!(it, Format::Markdown | Format::Yaml))?;
            classify::kind(snapshot, folders, &path, format).map(|kind| (path, kind))
        };
        let (mut files, mut unreadable_folders) = (Vec::new(), Vec::new());
        for home in folders.homes.iter().chain([&project.join(TRACKER)]) {
            match snapshot.entry(home) {
                Some(entry) if entry.is_folder() => {
                    let found = snapshot.files_under(home);
                    files.extend(found.paths.iter().cloned().filter_map(with_kind));
                    unreadable_folders.extend(found.unreadable_folders.iter().cloned());
                }
                Some(_) => files.extend(with_kind(home.clone())),
                None => {}
            }
        }
        let mut trackers: Vec<_> = (files.iter().filter(|(_, kind)| *kind == Artifact::Tracker))
            .map(|(path, _)| TrackerFile::read(snapshot, project, path))
            .collect();
        trackers.sort_by_key(|it| {
            let folder = it.path.parent();
            (
                classify::is_archived(project, &it.path),
                !it.path.ends_with(TRACKER),
                folder != Some(&folders.implementation),
                folder != Some(&it.stories),
                it.path.iter().count(),
            )
        });
        for folder in trackers.iter().map(|it| &it.stories).filter(|it| !folders.claims(it)) {
            let listing = snapshot.listing(folder);
            let listed = listing.files().filter_map(|name| with_kind(folder.join(name)));
            files.extend(listed.filter(|(_, kind)| *kind == Artifact::Story));
        }
        files.sort_by(|(a, _), (b, _)| a.as_str().cmp(b.as_str()));
        files.dedup();
        // A main tracker that finds no story where it looks follows those that no other does.
        let stories = || files.iter().filter(|(_, kind)| *kind == Artifact::Story);
        if let Some(main) = trackers.first_mut()
            && !stories().any(|(it, _)| it.starts_with(&main.stories))
        {
            main.stories = project.clone();
        }
        Self { project: project.clone(), files, trackers, unreadable_folders }
    }
}
