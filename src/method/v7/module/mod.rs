//! A module's record, with the roster and the retired names beside it.

pub mod facts;
pub mod keys;

use camino::Utf8Path;

use super::V7File;
use crate::method::bmod::{RECORD_FILE, RETIRED_FILE, ROSTER_FILE, SKILL_FILE, is_packaged};
use crate::project::Snapshot;

pub fn kind_of(snapshot: &Snapshot, folder: &Utf8Path, name: &str) -> Option<V7File> {
    let kind = match name {
        RECORD_FILE => V7File::Record,
        ROSTER_FILE => V7File::Roster,
        RETIRED_FILE => V7File::Retired,
        _ => return None,
    };
    // What lies inside a skill is a sample for it to copy from.
    let project = snapshot.project_of(folder);
    let mut above = folder
        .ancestors()
        .skip(1)
        .take_while(|it| project.as_ref().is_some_and(|top| it.starts_with(top) && it != top));
    let is_sample =
        above.any(|it| snapshot.is_file(&it.join(SKILL_FILE)) || it.ends_with("fixtures"));
    (is_packaged(snapshot, folder) && !is_sample).then_some(kind)
}
