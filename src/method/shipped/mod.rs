//! The names in BMad's releases, so that its files are known without a manifest. `generate.py`
//! makes the table.

use std::sync::LazyLock;

use camino::Utf8Path;
use rustc_hash::FxHashSet;

use crate::project::Snapshot;

/// How the names start in official modules that are often installed between releases.
const PREFIXES: [&str; 5] = ["gds-", "wds-", "bmad-cis-", "bmad-testarch-", "bmad-bmb-"];
const MODULES: [&str; 8] = ["core", "bmm", "gds", "bmgd", "wds", "cis", "tea", "bmb"];

/// The skills, workflows, agents, tasks and v4 resources of the method and its official modules.
static NAMES: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("names.txt").lines().collect());

pub fn has_name(name: &str) -> bool {
    NAMES.contains(name) || PREFIXES.iter().any(|start| name.starts_with(start))
}

pub fn is_module(code: &str) -> bool {
    MODULES.contains(&code)
}

/// Whether the source tree at `top` is a copy inside someone else's project.
pub fn is_vendored(snapshot: &Snapshot, top: &Utf8Path) -> bool {
    let Some(above) = top.parent() else { return false };
    let is_named = top.file_name().is_some_and(|it| it.to_lowercase().starts_with("bmad-method"));
    let is_repository = |folder: &Utf8Path| snapshot.entry(&folder.join(".git")).is_some();
    snapshot.project_of(above).is_some_and(|project| project != top)
        || is_named && !is_repository(top) && above.ancestors().any(is_repository)
}
