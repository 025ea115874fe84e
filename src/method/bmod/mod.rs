//! The records of v7's modules, which add renames and a cast for Party Mode to v6's skills.

pub mod cast;

use std::collections::BTreeMap;

use camino::Utf8Path;

use crate::project::Snapshot;
use crate::syntax::data::Node;
use crate::syntax::toml;

pub const SKILL_FILE: &str = "SKILL.md";
pub const RECORD_FILE: &str = "bmod.toml";
pub const ROSTER_FILE: &str = "roster.toml";
pub const RETIRED_FILE: &str = "retired.toml";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Retired {
    Renamed(String),
    Removed,
}

/// Whether `folder` is a member or the record of a module.
pub fn is_packaged(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    snapshot.is_file(&folder.join(RECORD_FILE))
}

/// Whether `install` has scripts that only v7 installs.
pub fn has_v7_scripts(snapshot: &Snapshot, install: &Utf8Path) -> bool {
    snapshot.first_file(install, &["scripts/roster.py", "method/scripts/tickets.py"]).is_some()
}

/// v7 states no version, and its scripts need not be committed, so it is also what is not v6.
pub fn is_v7(snapshot: &Snapshot, install: &Utf8Path) -> bool {
    let of_v6 = ["_config/manifest.yaml", "config.user.toml", "core/config.yaml"];
    has_v7_scripts(snapshot, install) || snapshot.first_file(install, &of_v6).is_none()
}

/// Whether a skill lies in a tool's folder, where a user may have only some of its module.
pub fn is_installed(skill: &Utf8Path) -> bool {
    skill.ancestors().nth(2).and_then(Utf8Path::file_name).is_some_and(|it| it.starts_with('.'))
}

/// As much of a TOML file as parses; nothing if it is not there.
pub fn read(snapshot: &Snapshot, path: &Utf8Path) -> Node {
    snapshot.source(path).map(|it| toml::parse(&it.text).root).unwrap_or_default()
}

fn retired_in(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<(String, Retired)> {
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

/// The old skill ids that the records among the skill `folders` list. A skill that was renamed
/// twice has its last name.
pub fn retired<'a>(
    snapshot: &Snapshot,
    folders: impl IntoIterator<Item = &'a Utf8Path>,
) -> BTreeMap<String, Retired> {
    let listed_in = |folder| retired_in(snapshot, folder);
    let listed: BTreeMap<String, Retired> = folders.into_iter().flat_map(listed_in).collect();
    let last = |first: &Retired| {
        let steps = std::iter::successors(Some(first), |fate| match fate {
            Retired::Renamed(id) => listed.get(id),
            Retired::Removed => None,
        });
        steps.take(listed.len()).last().unwrap_or(first).clone()
    };
    listed.iter().map(|(id, fate)| (id.clone(), last(fate))).collect()
}
