//! Gathers the safe fixes of many files into one plan.

use camino::Utf8PathBuf;

use super::check_paths;
use crate::project::{Edit, Plan, Snapshot};
use crate::syntax::Span;

/// One fix may uncover or overlap another, so fixing repeats until nothing is left.
const MAX_PASSES: usize = 20;

/// The plan, which is against the disk, and how many findings it mends.
pub fn all_safe(disk: &Snapshot, paths: &[Utf8PathBuf], with_stock: bool) -> (Plan, usize) {
    let mut snapshot = disk.afresh();
    let (mut plan, mut count) = (Plan::default(), 0);
    for _ in 0..MAX_PASSES {
        let mut changed = Vec::new();
        for checked in check_paths(&snapshot, paths) {
            let mut chosen: Vec<Edit> = Vec::new();
            for diagnostic in checked.shown(&snapshot, with_stock) {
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
            let Some(text) = Edit::apply(&chosen, checked.text()).filter(|_| !chosen.is_empty())
            else {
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
