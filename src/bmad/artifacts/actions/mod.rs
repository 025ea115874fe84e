//! Keeping the tracker, renumbering, and applying the edits of a change proposal.

mod change;
pub mod renumber;
pub mod sprint;

use std::sync::Arc;

use anyhow::{Context, Result};
use camino::Utf8Path;

pub use self::change::offers;
pub use self::renumber::{prepare_rename, rename};
use super::{Folders, Sprint};
use crate::project::Snapshot;

/// The sprint that a command run in `folder` is about.
fn sprint_at(snapshot: &Snapshot, folder: &Utf8Path) -> Result<Arc<Sprint>> {
    let folders = Folders::nearest(snapshot, folder).with_context(|| {
        format!("{folder} is in no BMad project: there is no install, tracker or story folder")
    })?;
    Ok(match folder == folders.project {
        true => Sprint::all(snapshot, folder).swap_remove(0),
        false => Sprint::around(snapshot, &folders.project, folder),
    })
}
