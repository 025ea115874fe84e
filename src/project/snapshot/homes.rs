//! Where the configuration puts a team's documents, in words that hold for every generation.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Query, Snapshot};
use crate::project::Cutoff;

/// Only what is configured. Any of it may be missing on disk, or outside the project.
#[derive(Debug, Default, PartialEq)]
pub struct Homes {
    pub output: Option<Utf8PathBuf>,
    pub planning: Option<Utf8PathBuf>,
    /// The folder of the tracker and its stories.
    pub implementation: Option<Utf8PathBuf>,
    /// The folder of stories that carry their own status.
    pub stories: Option<Utf8PathBuf>,
    pub quality: Option<Utf8PathBuf>,
    pub knowledge: Option<Utf8PathBuf>,
    /// The folders that hold the team's `agents/`, `tasks/` and `data/`, the nearest first.
    pub resource_roots: Vec<Utf8PathBuf>,
    pub sharded: Vec<Sharded>,
    /// The names of the epics' shards, with `{n}` for the number.
    pub epic_pattern: Option<String>,
    /// What a developer agent reads before every story.
    pub always_loaded: Vec<Utf8PathBuf>,
}

/// A whole document with the folder of its shards.
#[derive(Clone, Debug, PartialEq)]
pub struct Sharded {
    /// `prd`, `architecture`, or a pack's own word.
    pub subject: String,
    pub whole: Utf8PathBuf,
    pub folder: Utf8PathBuf,
    /// Whether agents are told to read the shards.
    pub is_in_use: bool,
}

impl Query for Homes {
    type Value = Arc<Self>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        let mut homes = Self::default();
        for dialect in snapshot.dialects() {
            dialect.add_homes(snapshot, project, &mut homes);
        }
        Arc::new(homes)
    }
}
