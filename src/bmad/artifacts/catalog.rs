//! A project's artifacts by kind. It reads listings, so typing never outdates it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::folders::{Folders, TRACKER};
use super::{Artifact, classify};
use crate::project::{Snapshot, paths};
use crate::syntax::Format;

#[derive(Debug)]
pub struct TrackerFile {
    pub path: Utf8PathBuf,
    /// Its `story_location`, else its own folder.
    pub stories: Utf8PathBuf,
}

#[derive(Debug)]
pub struct Catalog {
    pub files: Vec<(Utf8PathBuf, Artifact)>,
    /// The one that BMad's workflows would use comes first.
    pub trackers: Vec<TrackerFile>,
}

impl Catalog {
    pub fn of(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        snapshot.derive(project, || Self::read(snapshot, &Folders::of(snapshot, project)))
    }

    pub fn of_kind(&self, kind: Artifact) -> impl Iterator<Item = &Utf8PathBuf> {
        self.files.iter().filter(move |(_, it)| *it == kind).map(|(path, _)| path)
    }

    /// Whether a tracker's `story_location` brought `path` in.
    pub fn tracks(&self, path: &Utf8Path) -> bool {
        self.files.binary_search_by(|(it, _)| it.as_str().cmp(path.as_str())).is_ok()
    }

    fn read(snapshot: &Snapshot, folders: &Folders) -> Self {
        let project = &folders.project;
        let with_kind = |path: Utf8PathBuf| {
            let format = Format::of(path.file_name()?)
                .filter(|it| matches!(it, Format::Markdown | Format::Yaml))?;
            classify::kind(snapshot, folders, &path, format).map(|kind| (path, kind))
        };
        let mut files = Vec::new();
        for home in folders.homes.iter().chain([&project.join(TRACKER)]) {
            match snapshot.entry(home) {
                Some(entry) if entry.is_folder() => {
                    files.extend(
                        snapshot.files_under(home).paths.iter().cloned().filter_map(with_kind),
                    );
                }
                Some(_) => files.extend(with_kind(home.clone())),
                None => {}
            }
        }
        let mut trackers: Vec<_> = (files.iter().filter(|(_, kind)| *kind == Artifact::Tracker))
            .map(|(path, _)| TrackerFile {
                path: path.clone(),
                stories: story_folder(snapshot, project, path),
            })
            .collect();
        trackers.sort_by_key(|it| {
            let folder = it.path.parent();
            (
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
        Self { files, trackers }
    }
}

/// Read from the saved file, so that typing in a tracker does not outdate the catalog.
fn story_folder(snapshot: &Snapshot, project: &Utf8Path, tracker: &Utf8Path) -> Utf8PathBuf {
    let own = tracker.parent().unwrap_or(project);
    let located = snapshot.saved_source(tracker).ok().and_then(|source| {
        let line = source.text.lines().find_map(|line| line.strip_prefix("story_location:"))?;
        let written = line.split(" #").next()?.trim().trim_matches(['"', '\'']);
        let written =
            written.strip_prefix("{project-root}").map_or(written, |it| it.trim_start_matches('/'));
        let bases = own.ancestors().take_while(|base| base.starts_with(project));
        let mut folders = bases.map(|base| paths::join(base, written));
        folders.find(|folder| folder.starts_with(project) && snapshot.is_folder(folder))
    });
    located.unwrap_or_else(|| own.to_owned())
}
