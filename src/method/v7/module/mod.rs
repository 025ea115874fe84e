//! A module's record, with the roster and the retired names beside it.

mod cast;
pub mod facts;
pub mod keys;

use camino::Utf8Path;

pub use self::cast::beside as cast_beside;
use super::V7File;
use crate::method::seams::packaging::{Packaging, Retired};
use crate::project::Snapshot;
use crate::syntax::data::Node;
use crate::syntax::toml;

pub const SKILL_FILE: &str = "SKILL.md";
pub const RECORD_FILE: &str = "bmod.toml";
const ROSTER_FILE: &str = "roster.toml";
const RETIRED_FILE: &str = "retired.toml";

pub static PACKAGING: Packaging = Packaging { is_packaged, retired, cast: cast::for_party };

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

pub fn is_packaged(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    snapshot.is_file(&folder.join(RECORD_FILE))
}

/// Whether a skill lies in a tool's folder, where a user may have only some of its module.
pub fn is_installed(skill: &Utf8Path) -> bool {
    skill.ancestors().nth(2).and_then(Utf8Path::file_name).is_some_and(|it| it.starts_with('.'))
}

/// As much of a TOML file as parses; nothing if it is not there.
pub fn read(snapshot: &Snapshot, path: &Utf8Path) -> Node {
    snapshot.source(path).map(|it| toml::parse(&it.text).root).unwrap_or_default()
}

fn retired(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<(String, Retired)> {
    let path = folder.join(RETIRED_FILE);
    if !snapshot.is_file(&path) || !is_packaged(snapshot, folder) {
        return Vec::new();
    }
    let root = read(snapshot, &path);
    let removed = root
        .items_at(&["removed"])
        .iter()
        .filter_map(|it| Some((it.string()?.to_owned(), Retired::Removed)));
    let renamed = root.items_at(&["renamed"]).iter().filter_map(|it| {
        Some((it.text_at(&["from"])?.to_owned(), Retired::Renamed(it.text_at(&["to"])?.to_owned())))
    });
    removed.chain(renamed).collect()
}
