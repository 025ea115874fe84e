//! A plan as text, for `--dry-run`.

use std::fmt::Write;

use anyhow::Result;
use camino::Utf8Path;
use similar::TextDiff;

use super::bounds::Bounds;
use super::prepare::{Prepared, edited};
use crate::project::{Plan, Snapshot, paths};

/// Edits as a unified diff, then a line for each other change. It fails where writing would.
pub fn describe(
    snapshot: &Snapshot,
    bounds: &Bounds,
    plan: &Plan,
    base: &Utf8Path,
) -> Result<String> {
    Prepared::new(snapshot, bounds, plan)?;
    let name = |path: &Utf8Path| paths::relative(path, base);
    let mut out = String::new();
    for (path, edits) in &plan.edits {
        let (old, new) = (snapshot.source(path)?, edited(snapshot, path, edits)?);
        out += &diff(&name(path), &old.text, &new);
    }
    for path in &plan.deletes {
        writeln!(out, "delete {}", name(path))?;
    }
    for moved in &plan.moves {
        writeln!(out, "move {} -> {}", name(&moved.from), name(&moved.to))?;
    }
    for file in &plan.creates {
        let verb = if file.path.exists() { "replace" } else { "create" };
        writeln!(out, "{verb} {} ({} bytes)", name(&file.path), file.text.len())?;
        if let Ok(old) = snapshot.source(&file.path) {
            out += &diff(&name(&file.path), &old.text, &file.text);
        } else if plan.creates.len() == 1 {
            // Of many, as when a document is sharded, the names say more.
            out += &diff(&name(&file.path), "", &file.text);
        }
    }
    Ok(out)
}

fn diff(name: &str, old: &str, new: &str) -> String {
    TextDiff::from_lines(old, new)
        .unified_diff()
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string()
}
