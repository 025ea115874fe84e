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

    /// That of the skill which `path` belongs to or overrides, else the central one.
    fn of_file(&self, _: &Snapshot, path: &Utf8Path, explain: bool) -> Result<Json>;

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
