//! Gathers the safe fixes of many files into one plan.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8PathBuf;

use super::owner::Owner;
use super::visibility::{self, View, Visible};
use super::{Diagnostic, Severity};
use crate::project::{Document, Edit, Fix, Plan, Snapshot};
use crate::syntax::Span;
use crate::write::{self, Bounds};

/// One fix may uncover or overlap another, so fixing repeats until nothing is left.
const MAX_PASSES: usize = 20;

#[derive(Default)]
pub struct Fixes {
    /// It is against the disk.
    pub plan: Plan,
    /// How many findings it fixes.
    pub count: usize,
    /// Why each other file that has safe fixes is left as it is.
    pub refusals: BTreeSet<String>,
}

pub fn all_safe(disk: &Snapshot, paths: &[Utf8PathBuf], view: View) -> Fixes {
    let mut snapshot = disk.reloaded();
    // When a document has moved, the links of finished work follow it too.
    let view = View { with_history: true, ..view };
    let may_edit = |found: &&Diagnostic| {
        view.with_stock
            || found.severity > Severity::Hint
            || matches!(found.grounds.owner, Owner::Team | Owner::Edited)
    };
    let Fixes { mut plan, mut count, mut refusals } = Fixes::default();
    for _ in 0..MAX_PASSES {
        let (mut changed, mut whole) = (Vec::new(), BTreeMap::new());
        for Visible { checked, diagnostics, .. } in
            visibility::of_paths(&snapshot, paths, view).into_iter().flatten()
        {
            let (mut chosen, mut fixed) = (Vec::<Edit>::new(), 0);
            for diagnostic in diagnostics.iter().filter(may_edit) {
                let fix = diagnostic.fixes.iter().find(|fix| fix.safe);
                let Some(edits) = fix.and_then(|fix| fix.plan.edits.get(&checked.path)) else {
                    continue;
                };
                let overlaps = |new: &Edit| chosen.iter().any(|old| overlap(old.span, new.span));
                if !edits.iter().any(overlaps) {
                    chosen.extend_from_slice(edits);
                    fixed += 1;
                }
            }
            let Some(document) = checked.document.as_ref().filter(|_| fixed > 0) else { continue };
            let Some(text) = Edit::apply(&chosen, checked.text()) else { continue };
            let project = &document.place.project;
            let whole =
                whole.entry(project.clone()).or_insert_with(|| snapshot.with_excluded(project));
            let mut files = copies_of(whole.as_ref().unwrap_or(&snapshot), &checked.path);
            files.push(checked.path.clone());
            let bounds = Bounds::new(project);
            match files.iter().try_for_each(|file| write::ensure_editable(disk, &bounds, file)) {
                Ok(()) => {
                    changed.extend(files.into_iter().map(|path| (path, text.clone())));
                    count += fixed;
                }
                Err(error) => _ = refusals.insert(format!("Not fixed: {error:#}")),
            }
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
    Fixes { plan, count, refusals }
}

/// The safe fixes of all findings in the project that have the same cause as `diagnostic`, if
/// there are several.
pub fn of_cause(snapshot: &Snapshot, document: &Document, diagnostic: &Diagnostic) -> Option<Fix> {
    let safe = |it: &Diagnostic| it.fixes.iter().find(|fix| fix.safe).map(|fix| fix.plan.clone());
    let (cause, _) = diagnostic.cause.as_ref().zip(safe(diagnostic))?;
    let is_alike =
        |it: &&Diagnostic| it.rule.name == diagnostic.rule.name && it.cause.as_ref() == Some(cause);
    let (mut plan, mut count) = (Plan::default(), 0);
    let view = View { with_history: true, ..View::default() };
    for file in visibility::of_paths(snapshot, std::slice::from_ref(&document.place.project), view)
        .iter()
        .flatten()
    {
        for (path, edits) in
            file.diagnostics.iter().filter(is_alike).filter_map(safe).flat_map(|it| it.edits)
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

/// Identical copies stay identical, even those that are excluded from checks.
fn copies_of(snapshot: &Snapshot, path: &Utf8PathBuf) -> Vec<Utf8PathBuf> {
    let in_place = crate::project::Move { from: path.clone(), to: path.clone() };
    let twins = snapshot.companions(&in_place).into_iter().map(|twin| twin.from);
    twins.filter(|twin| snapshot.have_same_text(twin, path)).collect()
}
