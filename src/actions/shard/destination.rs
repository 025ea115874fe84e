//! Where shards go, and what must change in a folder that already has some.

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::index::INDEX;
use super::manifest::{Manifest, checksum};
use super::split::File;
use crate::project::v4::Root;
use crate::project::{NewFile, Plan, Snapshot, paths};
use crate::syntax::encoding::Encoding;

/// The configured folder of `file`, else `x/` for `x.md`.
pub fn folder_for(snapshot: &Snapshot, project: &Utf8Path, file: &Utf8Path) -> Utf8PathBuf {
    let configured = configured(snapshot, project).into_iter().find(|(own, _)| own == file);
    configured.map(|(_, folder)| folder).unwrap_or_else(|| match file.extension() {
        Some(_) => file.with_extension(""),
        None => format!("{file}-shards").into(),
    })
}

/// The inverse of `folder_for`.
pub fn source_of(snapshot: &Snapshot, project: &Utf8Path, folder: &Utf8Path) -> Utf8PathBuf {
    let configured = configured(snapshot, project).into_iter().find(|(_, own)| own == folder);
    configured.map_or_else(|| format!("{folder}.md").into(), |(file, _)| file)
}

/// Each document with its shard folder: `prdFile` and `prdShardedLocation`, and their kin in packs.
fn configured(snapshot: &Snapshot, project: &Utf8Path) -> Vec<(Utf8PathBuf, Utf8PathBuf)> {
    let mut pairs = Vec::new();
    if Root::nearest(snapshot, project).is_none() {
        return pairs;
    }
    for root in Root::all_in(snapshot, project) {
        let own = snapshot.first_file(&root.folder, &["config.yaml", "config.yml"]);
        let configs = root.config(snapshot).into_iter().chain(own);
        for config in configs.filter_map(|path| snapshot.document(&path)) {
            config.facts.root().walk(&mut |_, map| {
                for entry in map.entries() {
                    let Some(kind) = entry.name().strip_suffix("ShardedLocation") else { continue };
                    let keys = ["File", "Location"].map(|suffix| format!("{kind}{suffix}"));
                    let file = keys.iter().find_map(|key| map.get(key)?.string());
                    let folder = entry.value.string().filter(|it| !it.trim().is_empty());
                    let pair = file.zip(folder);
                    pairs.extend(
                        pair.map(|it| (paths::join(project, it.0), paths::join(project, it.1))),
                    );
                }
            });
        }
    }
    pairs
}

/// Whether the file on disk is just this.
pub fn holds(snapshot: &Snapshot, path: &Utf8Path, text: &str, encoding: Encoding) -> bool {
    snapshot.saved_source(path).is_ok_and(|old| old.text == text && old.encoding == encoding)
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
        let last = index.and_then(|it| Manifest::parse(&it.text[Manifest::find(&it.text)?]).ok());
        let last = last.filter(|it| paths::join(folder, &it.source) == source).unwrap_or_default();
        let is_untouched = |name: &str| {
            let path = folder.join(name);
            [snapshot.saved_source(&path), snapshot.source(&path)].into_iter().all(|read| {
                let Ok(mut text) = read.map(|it| it.text.clone()) else { return false };
                if let Some(line) = Manifest::find(&text).filter(|_| name == INDEX) {
                    text.replace_range(line.range(), "");
                }
                last.sums.get(name) == Some(&checksum(&text))
            })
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
            match is_untouched(name) {
                true => changes.plan.deletes.push(folder.join(name)),
                false => changes.orphans.push(name.to_owned()),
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
        changes
    }
}
