//! A project's plans, trackers and stories as a turn found them.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::project::Snapshot;
use crate::project::git::Repository;
use crate::sprint::store::{Store, StoreKind};
use crate::sprint::{Artifact, Catalog};
use crate::syntax::{Format, encoding};

#[derive(Serialize, Deserialize)]
pub struct Records {
    head: Option<String>,
    files: BTreeMap<Utf8PathBuf, Kept>,
}

#[derive(Serialize, Deserialize)]
struct Kept {
    digest: u64,
    /// `None` if the commit `head` holds it.
    text: Option<String>,
}

impl Records {
    pub fn take(snapshot: &Snapshot, project: &Utf8Path) -> Self {
        let paths = Vec::from_iter(files(snapshot, project));
        let head = Repository::tips(project).ok().and_then(|tips| tips.into_iter().next());
        let committed = committed(project, head.as_deref(), &paths);
        let keep = |(path, committed): (Utf8PathBuf, Option<String>)| {
            let source = snapshot.source(&path).ok()?;
            // Git may have converted the line ends.
            let is_committed = committed.is_some_and(|it| it.lines().eq(source.text.lines()));
            let text = (!is_committed).then(|| source.text.to_string());
            Some((path, Kept { digest: xxh3_64(source.text.as_bytes()), text }))
        };
        Self { head, files: paths.into_iter().zip(committed).filter_map(keep).collect() }
    }

    /// The project with these records in place of today's; `None` if they are the same.
    pub fn put_back(&self, now: &Snapshot, project: &Utf8Path) -> Option<Snapshot> {
        let digest = |path| Some(xxh3_64(now.source(path).ok()?.text.as_bytes()));
        let changed = self.files.iter().filter(|(path, kept)| digest(path) != Some(kept.digest));
        let changed: Vec<_> = changed.map(|(path, _)| path.clone()).collect();
        let mut added = files(now, project);
        added.retain(|path| !self.files.contains_key(path) && now.source(path).is_ok());
        if changed.is_empty() && added.is_empty() {
            return None;
        }
        let mut then = now.reloaded();
        added.iter().for_each(|path| then.suppose(path, None));
        for (path, committed) in
            changed.iter().zip(committed(project, self.head.as_deref(), &changed))
        {
            if let Some(text) = self.files[path].text.clone().or(committed) {
                then.suppose(path, Some(text.into_bytes()));
            }
        }
        Some(then)
    }
}

/// The files that the project's sprints are read from.
fn files(snapshot: &Snapshot, project: &Utf8Path) -> BTreeSet<Utf8PathBuf> {
    use Artifact::{Epics, Prd, Story, StoryList, Tracker};
    let catalog = Catalog::of(snapshot, project);
    let kinds = [Epics, Prd, Story, StoryList, Tracker].into_iter();
    let mut files: BTreeSet<_> = kinds.flat_map(|kind| catalog.of_kind(kind)).cloned().collect();
    for store in Store::all(snapshot, project) {
        if let StoreKind::Tickets(top, _) = &store.kind {
            let all = snapshot.files_under(&top.folder);
            files.extend(all.paths.iter().filter(|it| Format::of(it.as_str()).is_some()).cloned());
        }
    }
    files
}

/// The text of each of `paths` in the commit `head`.
fn committed(project: &Utf8Path, head: Option<&str>, paths: &[Utf8PathBuf]) -> Vec<Option<String>> {
    let read = || {
        let (head, repository) = (head?, Repository::containing(project).ok()?);
        let object = |path: &Utf8PathBuf| {
            repository.name(path).map(|name| format!("{head}:{name}")).unwrap_or_default()
        };
        let objects: Vec<_> = paths.iter().map(object).collect();
        repository.blobs(&objects.iter().map(String::as_str).collect::<Vec<_>>()).ok()
    };
    let blobs = read().unwrap_or_else(|| vec![None; paths.len()]);
    blobs.into_iter().map(|bytes| Some(encoding::decode(bytes?).0)).collect()
}
