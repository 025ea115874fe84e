//! The names of the files and folders that Callsheet itself keeps in a project.

use camino::Utf8Path;

use super::paths;

pub const BASELINE_FILE: &str = "callsheet-baseline.json";
/// Where BMad v7 keeps the original of a sharded document, which must never change.
pub const FROZEN: &str = ".source";

/// Whether a file is the frozen original of a sharded document.
pub fn is_frozen(file: &Utf8Path) -> bool {
    paths::split(file).and_then(|(folder, _)| paths::split(folder)).is_some_and(|it| it.1 == FROZEN)
}
