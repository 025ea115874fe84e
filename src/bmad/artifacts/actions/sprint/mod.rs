//! The state of a sprint, and bringing its tracker up to date.

mod status;
mod sync;

use anyhow::{Result, bail};

pub use self::status::{Report, status};
pub use self::sync::sync;
use crate::bmad::artifacts::Sprint;
use crate::project::{Snapshot, paths};

/// Fails if there is a tracker whose rows cannot all be seen.
pub(super) fn ensure_readable(snapshot: &Snapshot, sprint: &Sprint) -> Result<()> {
    let Some(path) = &sprint.tracker else { return Ok(()) };
    let name = paths::relative(path, &sprint.project);
    if let Err(error) = snapshot.source(path) {
        bail!("cannot read {name}: {error}");
    }
    let Some(document) = snapshot.document(path) else {
        bail!("{name} is excluded in callsheet.toml")
    };
    match document.facts.data.as_ref().and_then(|tree| tree.error.as_ref()) {
        Some(error) => {
            let line = document.source.lines().line_of(error.span.start) + 1;
            bail!("{name} is not valid YAML at line {line}: {}", error.message)
        }
        None => Ok(()),
    }
}
