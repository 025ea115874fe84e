//! Where shards go, and what must change in a folder that already has some.

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::index::INDEX;
use super::manifest::{Manifest, checksum, file_checksum};
use super::split::{self, File};
use crate::project::{Homes, NewFile, Plan, Snapshot, paths};
use crate::syntax::encoding::{self, Encoding};

/// The configured folder of `file`, else `x/` for `x.md`.
pub fn folder_for(snapshot: &Snapshot, project: &Utf8Path, file: &Utf8Path) -> Utf8PathBuf {
    match snapshot.get::<Homes>(project).sharded.iter().find(|it| it.whole == file) {
        Some(configured) => configured.folder.clone(),
        None if file.extension().is_some() => file.with_extension(""),
        None => format!("{file}-shards").into(),
    }
}

/// The inverse of `folder_for`.
pub fn source_of(snapshot: &Snapshot, project: &Utf8Path, folder: &Utf8Path) -> Utf8PathBuf {
    let homes = snapshot.get::<Homes>(project);
    let configured = homes.sharded.iter().find(|it| it.folder == folder);
    configured.map_or_else(|| format!("{folder}.md").into(), |it| it.whole.clone())
}

/// Whether the file on disk is just this.
pub fn holds(snapshot: &Snapshot, path: &Utf8Path, text: &str, encoding: Encoding) -> bool {
    snapshot.saved_source(path).is_ok_and(|old| old.text == text && old.encoding == encoding)
}

/// Whether the document has text that is in neither the shards as they were made nor as they are.
pub fn has_own_edits(
    snapshot: &Snapshot,
    source: &Utf8Path,
    folder: &Utf8Path,
    manifest: &Manifest,
) -> bool {
    let is_in_shards = |File { name, text }: &File| {
        let is_same = |shard: &str| file_checksum(name, shard) == file_checksum(name, text);
        manifest.has(name, text)
            || snapshot.source(&folder.join(name)).is_ok_and(|it| is_same(&it.text))
    };
    let reads = [snapshot.saved_source(source), snapshot.source(source)];
    reads.into_iter().flatten().any(|read| {
        let text = &read.text[encoding::content_start(&read.text)..];
        !text.trim().is_empty()
            && manifest.assembled != Some(checksum(text))
            && !split::split(text, source, folder).is_ok_and(|files| files.iter().all(is_in_shards))
    })
}

/// Whether `folder` is where a team keeps documents of all kinds, and so no document's shards.
pub fn is_general(snapshot: &Snapshot, project: &Utf8Path, folder: &Utf8Path) -> bool {
    let homes = snapshot.get::<Homes>(project);
    let named = [&homes.output, &homes.planning, &homes.implementation, &homes.knowledge];
    folder == project
        || folder == project.join("docs")
        || named.into_iter().flatten().any(|home| home == folder)
}

#[derive(Default)]
pub struct Changes {
    pub plan: Plan,
    /// Files that the plan replaces although they hold someone's work.
    pub conflicts: Vec<String>,
    /// Edited shards of sections that are gone. They stay.
    pub orphans: Vec<String>,
}

impl Changes {
    pub fn between(
        snapshot: &Snapshot,
        source: &Utf8Path,
        folder: &Utf8Path,
        files: Vec<File>,
        encoding: Encoding,
    ) -> Self {
        let index = snapshot.saved_source(&folder.join(INDEX)).ok();
        let last = index.and_then(|it| Some(Manifest::of(&it.text)?.0));
        let last = last.filter(|it| paths::join(folder, &it.source) == source).unwrap_or_default();
        let is_untouched = |name: &str| {
            let path = folder.join(name);
            [snapshot.saved_source(&path), snapshot.source(&path)]
                .into_iter()
                .all(|read| read.is_ok_and(|it| last.has(name, &it.text)))
        };

        let mut changes = Self::default();
        let written: FxHashSet<_> = files.iter().map(|file| file.name.as_str()).collect();
        // Names come from the listing, so a manifest cannot have a file elsewhere deleted.
        for name in snapshot.listing(folder).files() {
            if !last.sums.contains_key(name)
                || written.contains(name)
                || folder.join(name) == source
            {
                continue;
            }
            if is_untouched(name) {
                changes.plan.deletes.push(folder.join(name));
            } else {
                changes.orphans.push(name.to_owned());
            }
        }
        for File { name, text } in files {
            let path = folder.join(&name);
            let overwrite = snapshot.entry(&path).is_some();
            if overwrite && holds(snapshot, &path, &text, encoding) {
                continue;
            }
            if overwrite && !is_untouched(&name) {
                changes.conflicts.push(name);
            }
            changes.plan.creates.push(NewFile { path, text, encoding, overwrite });
        }
        // The old index vouches for the old shards, so it must outlast them if the write is cut short.
        changes.plan.creates.sort_by_key(|file| file.path.ends_with(INDEX));
        changes
    }
}
