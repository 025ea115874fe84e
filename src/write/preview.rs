//! A plan as text, for `--dry-run`.

use std::fmt::Write;

use anyhow::Result;
use camino::Utf8Path;
use similar::TextDiff;

use super::Outcome;
use crate::project::{Plan, Snapshot, paths};
use crate::write;

/// Edits as a unified diff, then a line for each other change. It fails where writing would.
pub fn describe(snapshot: &Snapshot, plan: &Plan, base: &Utf8Path) -> Result<String> {
    write::validate(snapshot, plan)?;
    let name = |path: &Utf8Path| paths::relative(path, base);
    let mut out = String::new();
    for (path, edits) in &plan.edits {
        let (old, new) = (snapshot.source(path)?, write::edited(snapshot, path, edits)?);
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

/// The description of an action's plan or, where it has nothing to do, its message.
pub fn of(snapshot: &Snapshot, outcome: &Outcome, base: &Utf8Path) -> Result<String> {
    if outcome.plan.is_empty() {
        return Ok(outcome.message.clone());
    }
    describe(snapshot, &outcome.plan, base)
}
