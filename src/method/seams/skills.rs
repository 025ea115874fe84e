//! The skills in sight, which the generation that reads skills provides as an extension.

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::Snapshot;

/// A skill's id and its `SKILL.md`.
pub type Skill = (String, Utf8PathBuf);

pub struct Skills(pub fn(&Snapshot, &Utf8Path) -> Vec<Skill>);

/// Those that the files in `folder` can name, copies once.
pub fn visible(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Skill> {
    snapshot.extensions::<Skills>().flat_map(|list| list.0(snapshot, folder)).collect()
}
