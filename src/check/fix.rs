//! Gathers the safe fixes of many files into one plan.

use camino::Utf8PathBuf;

use super::visibility::{self, View};
use super::{Diagnostic, check_paths};
use crate::project::{Document, Edit, Fix, Plan, Snapshot};
use crate::syntax::Span;

/// One fix may uncover or overlap another, so fixing repeats until nothing is left.
const MAX_PASSES: usize = 20;

/// The plan, which is against the disk, and how many findings it mends.
pub fn all_safe(disk: &Snapshot, paths: &[Utf8PathBuf], view: View) -> (Plan, usize) {
    let mut snapshot = disk.afresh();
    let (mut plan, mut count) = (Plan::default(), 0);
    for _ in 0..MAX_PASSES {
        let mut changed = Vec::new();
        for checked in check_paths(&snapshot, paths) {
            let mut chosen: Vec<Edit> = Vec::new();
            for diagnostic in visibility::each_place(&snapshot, &checked, view).diagnostics {
                let fix = diagnostic.fixes.iter().find(|fix| fix.safe);
                let Some(edits) = fix.and_then(|fix| fix.plan.edits.get(&checked.path)) else {
                    continue;
                };
                let overlaps = |new: &Edit| chosen.iter().any(|old| overlap(old.span, new.span));
                if is_writable(&snapshot, &checked.path) && !edits.iter().any(overlaps) {
                    chosen.extend_from_slice(edits);
                    count += 1;
                }
            }
            if chosen.is_empty() {
                continue;
            }
            let Some(text) = Edit::apply(&chosen, checked.text()) else {
                continue;
            };
            let copies = copies_of(&snapshot, &checked.path);
            changed.extend(
                copies.into_iter().chain([checked.path.clone()]).map(|path| (path, text.clone())),
            );
        }
        if changed.is_empty() {
            break;
        }
        for (path, text) in changed {
            let whole =
                Span::at(0, snapshot.saved_source(&path).map_or(0, |source| source.text.len()));
            plan.edits.insert(path.clone(), vec![Edit::replace(whole, text.clone())]);
            snapshot.set_text(&path, text);
        }
    }
    (plan, count)
}

/// The safe fixes of all findings in the project that have the same cause as `diagnostic`, if
/// there are several.
pub fn of_cause(snapshot: &Snapshot, document: &Document, diagnostic: &Diagnostic) -> Option<Fix> {
    let safe = |it: &Diagnostic| it.fixes.iter().find(|fix| fix.safe).map(|fix| fix.plan.clone());
    let (cause, _) = diagnostic.cause.as_ref().zip(safe(diagnostic))?;
    let is_alike =
        |it: &&Diagnostic| it.rule.name == diagnostic.rule.name && it.cause.as_ref() == Some(cause);
    let (mut plan, mut count) = (Plan::default(), 0);
    for checked in check_paths(snapshot, std::slice::from_ref(&document.place.project)) {
        let visible = visibility::each_place(snapshot, &checked, View::default()).diagnostics;
        for (path, edits) in
            visible.iter().filter(is_alike).filter_map(safe).flat_map(|it| it.edits)
        {
            plan.edits.entry(path).or_default().extend(edits);
            count += 1;
        }
    }
    (count > 1).then(|| Fix { title: format!("Mend all {count} places"), plan, safe: false })
}

fn overlap(a: Span, b: Span) -> bool {
    a.start == b.start || (a.start < b.end && b.start < a.end)
}

fn is_writable(snapshot: &Snapshot, path: &Utf8PathBuf) -> bool {
    let encodes = |encoding| crate::syntax::encoding::encode("", encoding).is_some();
    snapshot.saved_source(path).is_ok_and(|source| encodes(source.encoding))
}

/// Identical copies stay identical.
fn copies_of(snapshot: &Snapshot, path: &Utf8PathBuf) -> Vec<Utf8PathBuf> {
    let in_place = crate::project::Move { from: path.clone(), to: path.clone() };
    let twins = snapshot.companions(&in_place).into_iter().map(|twin| twin.from);
    twins.filter(|twin| snapshot.original_of(twin).as_ref() == Some(path)).collect()
}
