//! Whether a finding shows, and how loudly. After suppression come ownership, history, the
//! baseline, grouping, and last the cap.

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use super::baseline::{self, Baseline};
use super::{Checked, Diagnostic, Severity, grouping, policy, shipped_faults};
use crate::project::stock::Provenance;
use crate::project::{Document, Snapshot};

/// How many findings of one rule show in one file.
const MAX_PER_RULE: usize = 500;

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
    pub known: Known<'a>,
}

#[derive(Default)]
pub struct Visible {
    pub diagnostics: Vec<Diagnostic>,
    /// How many are BMad's.
    pub stock: usize,
    pub known: usize,
}

/// What an editor shows for one file. A closed file has one finding for each cause, and an open
/// one has each place marked.
pub fn shown(snapshot: &Snapshot, checked: &Checked, view: View) -> Vec<Diagnostic> {
    let mut diagnostics = each_place(snapshot, checked, view).diagnostics;
    if !snapshot.is_open(&checked.path) {
        let placed = diagnostics.into_iter().map(|it| (checked, it)).collect();
        diagnostics = grouping::by_cause(placed).into_iter().map(|(_, it)| it).collect();
    }
    cap(&mut diagnostics, |it| (&checked.path, it));
    diagnostics
}

/// The findings of one file before they are grouped.
pub fn each_place(snapshot: &Snapshot, checked: &Checked, view: View) -> Visible {
    let mut visible = Visible::default();
    if checked.diagnostics.is_empty() {
        return visible;
    }
    let (is_open, document) = (snapshot.is_open(&checked.path), checked.document.as_deref());
    let provenance = match document {
        Some(document) if !view.with_stock => document.kind().provenance(snapshot, document),
        _ => Provenance::Team,
    };
    let is_history = checked.diagnostics.iter().any(|it| it.severity > Severity::Hint)
        && document.is_some_and(|it| it.kind().is_history(snapshot, it));
    let is_put_away = document.is_some_and(|it| lies_in_an_archive(snapshot, &it.place.project));
    for diagnostic in checked.diagnostics.iter().filter(|it| is_open || !it.is_echo) {
        if document.is_some_and(|it| is_bmads(it, provenance, diagnostic)) {
            visible.stock += 1;
            continue;
        }
        let is_past = is_put_away
            || diagnostic.is_of_finished_work
            || is_history && !policy::is_on_records(diagnostic.rule);
        let is_doubtful = provenance == Provenance::Presumed
            && !diagnostic.is_users_doing
            && (diagnostic.rule.name == "missing-file" || diagnostic.severity < Severity::Error);
        let is_foreign = provenance == Provenance::ThirdParty;
        let severity =
            if is_past || is_doubtful || is_foreign { Severity::Hint } else { diagnostic.severity };
        visible.diagnostics.push(Diagnostic { severity, ..diagnostic.clone() });
    }
    visible.known = match view.known {
        Known::Nothing => 0,
        Known::Before(earlier) => earlier.remove_known(checked, &mut visible.diagnostics),
        Known::InBaseline => {
            baseline::governing(snapshot, checked.path.parent().unwrap_or(&checked.path))
                .map_or(0, |it| it.remove_known(checked, &mut visible.diagnostics))
        }
    };
    visible
}

/// Whether a whole project was put away inside its repository, as in `archive/v1/`.
fn lies_in_an_archive(snapshot: &Snapshot, project: &Utf8Path) -> bool {
    let is_archive = |name: &str| {
        let name = name.trim_start_matches(['_', '.']);
        ["archive", "archives", "archived"].iter().any(|it| name.eq_ignore_ascii_case(it))
    };
    let top = || project.ancestors().find(|it| snapshot.entry(&it.join(".git")).is_some());
    project.iter().any(is_archive)
        && top()
            .and_then(|top| project.strip_prefix(top).ok())
            .is_some_and(|it| it.iter().any(is_archive))
}

fn is_bmads(document: &Document, provenance: Provenance, diagnostic: &Diagnostic) -> bool {
    match provenance {
        Provenance::Team | Provenance::ThirdParty => false,
        // The finding that says so explains the whole file.
        Provenance::Leftover => diagnostic.explains.is_none(),
        _ if diagnostic.is_users_doing => false,
        Provenance::Stock => true,
        Provenance::Altered | Provenance::Presumed => {
            shipped_faults::has_fault(document, diagnostic)
        }
    }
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
