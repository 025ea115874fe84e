//! What BMad's releases hold, so that its files are known without a manifest, and a team is not
//! blamed for what shipped broken. `generate.py` makes both tables.

use std::sync::LazyLock;

use camino::Utf8Path;
use rustc_hash::FxHashSet;

use crate::check::visibility::ShippedFaults;
use crate::check::{Diagnostic, baseline};
use crate::project::{Document, Snapshot, stock};

pub static FAULTS: ShippedFaults = ShippedFaults(has_fault);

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
const HASH_DIGITS: usize = 8;

/// Lines of a rule, the start of a file's name, and a hash of the marked letters and digits.
static FAULT_TABLE: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("faults.txt").lines().collect());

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

fn has_fault(document: &Document, diagnostic: &Diagnostic) -> bool {
    let mut marked = baseline::marked_text(document.text(), diagnostic);
    marked.retain(|it| it.is_ascii_alphanumeric());
    let name = document.file_name().split('.').next().unwrap_or_default();
    let hash = &stock::sha256(marked.as_bytes())[..HASH_DIGITS];
    FAULT_TABLE.contains(&*format!("{} {name} {hash}", diagnostic.rule.name))
}

/// Whether the source tree at `top` is a copy inside someone else's project.
pub fn is_vendored(snapshot: &Snapshot, top: &Utf8Path) -> bool {
    let Some(above) = top.parent() else { return false };
    let is_named = top.file_name().is_some_and(|it| it.to_lowercase().starts_with("bmad-method"));
    let is_repository = |folder: &Utf8Path| snapshot.entry(&folder.join(".git")).is_some();
    snapshot.project_of(above).is_some_and(|project| project != top)
        || is_named && !is_repository(top) && above.ancestors().any(is_repository)
}
