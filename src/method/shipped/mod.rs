//! The names in BMad's releases, so that its files are known without a manifest. `generate.py`
//! makes the table.

use std::sync::LazyLock;

use camino::Utf8Path;
use rustc_hash::FxHashSet;

use crate::project::Snapshot;

/// Official modules that are installed from their repositories, and so often between releases.
const UNPINNED: [&str; 8] = [
    "gds-",
    "wds-",
    "bmad-cis-",
    "bmad-testarch-",
    "bmad-bmb-",
    "bmad-agent-builder",
    "bmad-module-builder",
    "bmad-workflow-builder",
];
const UNPINNED_MODULES: [&str; 6] = ["gds", "bmgd", "wds", "cis", "tea", "bmb"];

/// The skills, workflows, agents and tasks of the method and its official modules.
static NAMES: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("names.txt").lines().collect());

pub fn has_name(name: &str) -> bool {
    NAMES.contains(name) || is_unpinned(name)
}

/// Whether the skill may have shipped with faults that the table lacks.
pub fn is_unpinned(name: &str) -> bool {
    UNPINNED.iter().any(|start| name.starts_with(start))
}

pub fn is_unpinned_module(code: &str) -> bool {
    UNPINNED_MODULES.contains(&code)
}

/// Whether the source tree at `top` is a copy inside someone else's project.
pub fn is_vendored(snapshot: &Snapshot, top: &Utf8Path) -> bool {
    let Some(above) = top.parent() else { return false };
    let is_named = top.file_name().is_some_and(|it| it.to_lowercase().starts_with("bmad-method"));
    let is_repository = |folder: &Utf8Path| snapshot.entry(&folder.join(".git")).is_some();
    snapshot.project_of(above).is_some_and(|project| project != top)
        || is_named && !is_repository(top) && above.ancestors().any(is_repository)
}
