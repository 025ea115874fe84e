//! Checks the files that the policy wants, and gives what shows of each. After suppression come
//! the policy, the baseline, grouping, and last the cap.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashMap;

use super::baseline::{self, Baseline};
use super::policy::{self, Asked, Depth, Grounds};
use super::{
    Checked, Diagnostic, Evidence, MAX_PER_RULE, Rule, Severity, check_file, engine, grouping,
    owner,
};
use crate::project::Snapshot;

/// The findings that are known already, and so left out.
#[derive(Clone, Copy, Default)]
pub enum Known<'a> {
    /// Those in the project's baseline file.
    #[default]
    InBaseline,
    Nothing,
    /// Those of an earlier state of the project.
    Before(&'a Baseline),
}

impl<'a> Known<'a> {
    pub fn choose(earlier: Option<&'a Baseline>, obeys_baseline: bool) -> Self {
        match earlier {
            Some(earlier) => Self::Before(earlier),
            None if obeys_baseline => Self::InBaseline,
            None => Self::Nothing,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct View<'a> {
    /// Whether to show what is BMad's fault and not the team's.
    pub with_stock: bool,
    /// Whether files that are not in force get hints.
    pub with_history: bool,
    /// Whether hints would be thrown away, so that a rule which gives nothing else need not run.
    pub without_hints: bool,
    pub known: Known<'a>,
}

impl View<'_> {
    fn asks_of(&self, path: &Utf8Path, is_named: bool) -> Asked {
        let is_new =
            matches!(self.known, Known::Before(earlier) if !earlier.uncompared.contains(path));
        Asked { stock: self.with_stock, history: self.with_history, is_named, is_new }
    }
}

/// What shows of one file, before findings are grouped.
pub struct Visible {
    pub checked: Arc<Checked>,
    pub diagnostics: Vec<Diagnostic>,
    /// The findings that an edited file had as it was installed.
    pub shipped: Vec<Diagnostic>,
    /// Whether every rule ran, and not only those on ids and statuses.
    pub is_whole: bool,
    /// How many findings the policy left out.
    pub hidden: usize,
    pub known: usize,
}

/// What an editor shows for one file. A closed file has one finding for each cause. An open one
/// has each place marked, whoever owns it.
pub fn shown(snapshot: &Snapshot, path: &Utf8Path, with_stock: bool) -> Vec<Diagnostic> {
    shown_at(snapshot, path, with_stock, Depth::Whole)
}

/// Those of `shown` that are found without reading the whole sprint, for a file just opened.
pub fn shown_first(snapshot: &Snapshot, path: &Utf8Path) -> Vec<Diagnostic> {
    shown_at(snapshot, path, true, Depth::Own)
}

/// Whether a rule needs no more than the file and what it links to.
fn is_on_the_file(rule: &Rule) -> bool {
    rule.name == "dead-link" || super::rules::RULES.rules.iter().any(|it| it.name == rule.name)
}

fn shown_at(
    snapshot: &Snapshot,
    path: &Utf8Path,
    with_stock: bool,
    deepest: Depth,
) -> Vec<Diagnostic> {
    let is_open = snapshot.is_open(path);
    let view = View { with_stock: with_stock || is_open, with_history: is_open, ..View::default() };
    let asked = view.asks_of(path, false);
    let (grounds, depth) = prepare(snapshot, path, asked);
    let Some(Visible { checked, mut diagnostics, .. }) =
        of_file(snapshot, path, view, asked, (grounds, depth.min(deepest)))
    else {
        return Vec::new();
    };
    if !is_open {
        let placed = diagnostics.into_iter().map(|it| (&*checked, it)).collect();
        diagnostics = grouping::by_cause(placed).into_iter().map(|(_, it)| it).collect();
    }
    cap(&mut diagnostics, |it| (path, it));
    diagnostics
}

/// Checks files and whole folders on every core. Each file that is left unchecked gives `None`.
pub fn of_paths(snapshot: &Snapshot, paths: &[Utf8PathBuf], view: View) -> Vec<Option<Visible>> {
    let named: rustc_hash::FxHashSet<_> = paths.iter().map(|path| path.as_str()).collect();
    let files = engine::files_of(snapshot, paths);
    // Rules wait for values that take in many files, so first every core reads its share.
    let prepared = snapshot.map_files(&files, |path| {
        let asked = view.asks_of(path, named.contains(path.as_str()));
        (path.clone(), asked, prepare(snapshot, path, asked))
    });
    snapshot.map_files(&prepared, |(path, asked, grounds)| {
        of_file(snapshot, path, view, *asked, *grounds)
    })
}

/// Asks the policy about a file, and reads it if it is to be checked.
fn prepare(snapshot: &Snapshot, path: &Utf8Path, asked: Asked) -> (Grounds, Depth) {
    let prepared = catch_unwind(AssertUnwindSafe(|| {
        let (grounds, depth) = Grounds::of(snapshot, path, asked);
        if depth == Depth::Whole {
            snapshot.parsed(path);
        }
        (grounds, depth)
    }));
    // A fault of ours comes again in the check, which reports it.
    prepared.unwrap_or((Grounds::default(), Depth::Whole))
}

fn of_file(
    snapshot: &Snapshot,
    path: &Utf8Path,
    view: View,
    asked: Asked,
    (grounds, depth): (Grounds, Depth),
) -> Option<Visible> {
    let baseline = || baseline::governing(snapshot, path.parent().unwrap_or(path));
    // A baseline's entry is outdated only if every rule has looked for it.
    let is_on_record = || baseline().is_ok_and(|it| it.entries.contains_key(path));
    let is_no_hint = |rule: &Rule, level| level > Severity::Hint || rule.evidence > Evidence::Guess;
    let checked = match depth {
        Depth::Nothing => return None,
        Depth::Records => engine::run(snapshot, path, &|rule, _| policy::is_on_records(rule)),
        Depth::Own => engine::run(snapshot, path, &|rule, _| is_on_the_file(rule)),
        Depth::Whole if view.without_hints && !is_on_record() => {
            engine::run(snapshot, path, &is_no_hint)
        }
        Depth::Whole => check_file(snapshot, path),
    };
    let (mut diagnostics, mut shipped, mut hidden) = (Vec::new(), Vec::new(), 0);
    let mut original = None;
    let is_open = snapshot.is_open(path);
    for found in checked.diagnostics.iter().filter(|it| is_open || !it.is_echo) {
        let was_shipped = || {
            let original = original.get_or_insert_with(|| shipped_faults(snapshot, path));
            let at = original.iter().position(|it| *it == fingerprint(&checked, found));
            at.map(|at| original.swap_remove(at)).inspect(|_| shipped.push(found.clone())).is_some()
        };
        match grounds.judge(found, asked, was_shipped) {
            Some(severity) => diagnostics.push(Diagnostic { severity, grounds, ..found.clone() }),
            None => hidden += 1,
        }
    }
    let known = match view.known {
        Known::Nothing => 0,
        Known::Before(earlier) => earlier.remove_known(&checked, &shipped, &mut diagnostics),
        Known::InBaseline => {
            baseline().map_or(0, |it| it.remove_known(&checked, &shipped, &mut diagnostics))
        }
    };
    Some(Visible { checked, diagnostics, shipped, is_whole: depth == Depth::Whole, hidden, known })
}

/// The fingerprints of the findings in the text that was installed.
fn shipped_faults(snapshot: &Snapshot, path: &Utf8Path) -> Vec<(&'static str, String)> {
    let original = owner::original(snapshot, path);
    let is_sure = original.is_some();
    let Some(original) = original.or_else(|| owner::likely_original(snapshot, path)) else {
        return Vec::new();
    };
    let mut installed = snapshot.reloaded();
    installed.suppose(path, Some(original.into_bytes()));
    // A thread computes the values of one snapshot at a time.
    let checked = std::thread::scope(|scope| scope.spawn(|| check_file(&installed, path)).join());
    let checked = checked.unwrap_or_default();
    // What is broken is hidden only where it is sure that BMad shipped it.
    let shipped = checked.diagnostics.iter().filter(|it| is_sure || it.evidence < Evidence::Broken);
    shipped.map(|found| fingerprint(&checked, found)).collect()
}

/// The rule and the words that follow. They tell one `[[LLM:` from another, and outlast a formatter.
fn fingerprint(checked: &Checked, found: &Diagnostic) -> (&'static str, String) {
    const LETTERS: usize = 60;
    let rest = checked.text().get(found.span.start..).unwrap_or_default();
    let end = rest.trim_start_matches(|it: char| !it.is_whitespace()).trim_start();
    let near = &rest[..rest.len() - end.len() + end.find('\n').unwrap_or(end.len())];
    (found.rule.name, near.chars().filter(|it| it.is_alphanumeric()).take(LETTERS).collect())
}

/// Keeps the first findings of each rule in each file, and has the last of them say so.
pub(super) fn cap<'a, T>(
    all: &mut Vec<T>,
    parts: impl Fn(&mut T) -> (&'a Utf8Path, &mut Diagnostic),
) {
    if all.len() <= MAX_PER_RULE {
        return;
    }
    let mut counts = FxHashMap::<_, (usize, usize)>::default();
    let key =
        |path: &'a Utf8Path, it: &Diagnostic| (path.as_str(), it.rule.name, it.severity.name());
    for (path, diagnostic) in all.iter_mut().map(&parts) {
        counts.entry(key(path, diagnostic)).or_default().0 += 1;
    }
    all.retain_mut(|item| {
        let (path, diagnostic) = parts(item);
        let (total, seen) = counts.entry(key(path, diagnostic)).or_default();
        *seen += 1;
        if *seen == MAX_PER_RULE && *total > MAX_PER_RULE {
            diagnostic.message +=
                &format!(" (only the first {MAX_PER_RULE} of this rule are shown)");
        }
        *seen <= MAX_PER_RULE
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn no_rule_has_a_finished_story_parsed() {
        let story = |status| {
            format!("# Story: A\n\nStatus: {status}\n\n## Acceptance Criteria\n\n1. So.\n")
        };
        let (done, open) = ("docs/stories/1.1.story.md", "docs/stories/1.2.story.md");
        let project =
            Fixture::new(&format!("=== {done}\n{}=== {open}\n{}", story("Done"), story("Draft")));
        let checked =
            of_paths(&project.snapshot, std::slice::from_ref(&project.root), View::default());
        assert_eq!(checked.iter().flatten().count(), 2);
        assert_eq!([done, open].map(|it| project.document(it).facts.are_known()), [false, true]);
    }
}
