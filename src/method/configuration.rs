//! Configuration with its override layers merged, which a generation provides as an extension.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value as Json;

use crate::project::Snapshot;

/// Each takes any folder of the project. With `explain`, a value names its layer and its file.
pub trait Configuration: Sync {
    fn central(&self, _: &Snapshot, folder: &Utf8Path, explain: bool) -> Result<Json>;

    /// `name` is a skill's id, or the path of its folder.
    fn skill(&self, _: &Snapshot, folder: &Utf8Path, name: &str, explain: bool) -> Result<Json>;

    /// The id of the skill that `path` belongs to or overrides.
    fn skill_of(&self, _: &Snapshot, path: &Utf8Path) -> Option<String>;

    fn is_customizable(&self, _: &Snapshot, skill: &Utf8Path) -> bool;

    /// The room of the group `id`, or the one that Party Mode opens with.
    fn party(&self, _: &Snapshot, folder: &Utf8Path, id: Option<&str>) -> Result<Json>;

    /// Where that room keeps its memory; `None` if it keeps none.
    fn party_memlog(
        &self,
        _: &Snapshot,
        folder: &Utf8Path,
        id: Option<&str>,
    ) -> Result<Option<Utf8PathBuf>>;
}

pub fn of(snapshot: &Snapshot) -> Result<&'static dyn Configuration> {
    snapshot.extensions().next().copied().context("no generation of BMad merges overrides")
}

/// The skill of `path` with its configuration, else no skill with the central one.
pub fn of_file(
    snapshot: &Snapshot,
    path: &Utf8Path,
    explain: bool,
) -> Result<(Option<String>, Json)> {
    let (layers, folder) = (of(snapshot)?, folder_of(snapshot, path));
    let skill = layers.skill_of(snapshot, path);
    let merged = match &skill {
        Some(skill) => layers.skill(snapshot, folder, skill, explain)?,
        None => layers.central(snapshot, folder, explain)?,
    };
    Ok((skill, merged))
}

pub fn folder_of<'a>(snapshot: &Snapshot, path: &'a Utf8Path) -> &'a Utf8Path {
    if snapshot.is_folder(path) { path } else { path.parent().unwrap_or(path) }
}

/// The dotted `keys` that are set, or everything if none is asked for.
pub fn select(all: Json, keys: &[String]) -> Json {
    if keys.is_empty() {
        return all;
    }
    let find = |key: &str| key.split('.').try_fold(&all, |value, part| value.get(part));
    keys.iter().filter_map(|key| Some((key.clone(), find(key)?.clone()))).collect()
}

/// The error for a group that does not exist, with what BMad's script prints for it.
#[derive(Debug)]
pub struct UnknownParty {
    pub message: String,
    pub json: Json,
}

impl std::fmt::Display for UnknownParty {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}
