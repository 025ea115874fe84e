//! Runs the rules on a file, apart from what the user has suppressed or turned off.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::rules::unreadable_file;
use super::{Check, Diagnostic, Rule, Severity, baseline, policy, suppression};
use crate::project::{Document, Lookup, Query, ReadError, Snapshot, Upkeep, settings};

/// What the rules found in one file.
#[derive(Debug, Default)]
pub struct Checked {
    pub path: Utf8PathBuf,
    /// `None` if the file is no BMad document, or cannot be read.
    pub document: Option<Arc<Document>>,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

impl Checked {
    pub fn text(&self) -> &str {
        self.document.as_ref().map_or("", |document| document.text())
    }
}

pub fn check_file(snapshot: &Snapshot, path: &Utf8Path) -> Arc<Checked> {
    snapshot.get::<Checked>(path)
}

impl Query for Checked {
    type Value = Arc<Self>;
    const UPKEEP: Upkeep = Upkeep::Bulky;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Arc<Self> {
        run(snapshot, path, &|_, _| true)
    }
}

/// Runs the rules that `is_wanted` accepts at their level, and remembers nothing.
pub(super) fn run(
    snapshot: &Snapshot,
    path: &Utf8Path,
    is_wanted: &dyn Fn(&Rule, Severity) -> bool,
) -> Arc<Checked> {
    let mut checked = Checked { path: path.to_owned(), ..Checked::default() };
    // A fault of ours in one file must not cost the user the others.
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        checked.document = snapshot.document(path);
        checked.diagnostics = match &checked.document {
            Some(document) => run_rules(snapshot, document, is_wanted),
            None => read_failure(snapshot, path).into_iter().collect(),
        };
    }));
    if outcome.is_err() {
        checked.diagnostics =
            vec![unreadable_file::diagnostic("Callsheet failed on it; please report this")];
    }
    Arc::new(checked)
}

/// All that the rules find in files and whole folders, before the policy.
#[cfg(test)]
pub fn check_paths(snapshot: &Snapshot, paths: &[Utf8PathBuf]) -> Vec<Arc<Checked>> {
    snapshot.map_files(&files_of(snapshot, paths), |path| check_file(snapshot, path))
}

/// BMad's files among and below `paths`, and its folders that cannot be listed. An identical copy
/// is left to its original if that is among them too.
pub(super) fn files_of(snapshot: &Snapshot, paths: &[Utf8PathBuf]) -> Vec<Utf8PathBuf> {
    let (mut files, mut unreadable) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let below = snapshot.files_under(path);
        files.extend_from_slice(&below.paths);
        let in_project = |folder: &&Utf8PathBuf| folder.iter().any(|part| part.contains("bmad"));
        unreadable.extend(below.unreadable_folders.iter().filter(in_project).cloned());
    }
    files.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    files.dedup();
    let is_among =
        |path: Utf8PathBuf| files.binary_search_by_key(&path.as_str(), |it| it.as_str()).is_ok();
    let wanted = snapshot.map_files(&files, |path| {
        let is_wanted =
            snapshot.place(path).is_some() && !snapshot.original_of(path).is_some_and(is_among);
        is_wanted.then(|| path.clone())
    });
    unreadable.into_iter().chain(wanted.into_iter().flatten()).collect()
}

fn read_failure(snapshot: &Snapshot, path: &Utf8Path) -> Option<Diagnostic> {
    if baseline::is_file(path) {
        return baseline::damage(snapshot, path).map(|cause| unreadable_file::diagnostic(&cause));
    }
    if snapshot.place(path).is_none() {
        let error = snapshot.is_folder(path).then(|| snapshot.listing(path).error.clone())??;
        return Some(unreadable_file::diagnostic(&error.to_string()));
    }
    let error = snapshot.source(path).err().filter(|error| *error != ReadError::NotFound)?;
    let mut diagnostic = unreadable_file::diagnostic(&error.to_string());
    let settings = settings::governing(snapshot, path.parent()?);
    diagnostic.severity = policy::level(diagnostic.rule, diagnostic.evidence, &settings)?;
    Some(diagnostic)
}

fn run_rules(
    snapshot: &Snapshot,
    document: &Document,
    is_wanted: &dyn Fn(&Rule, Severity) -> bool,
) -> Vec<Diagnostic> {
    let settings = settings::governing(snapshot, document.folder());
    let resolutions = snapshot.resolutions(document);
    let (text, facts) = (document.text(), &document.facts);
    let suppressions = suppression::find(document);
    let lookup = Lookup::new(snapshot, document);
    let mut diagnostics = Vec::new();
    for rule in super::all().filter(|rule| snapshot.skipped_rule != Some(rule.name)) {
        if !policy::level(rule, rule.evidence, &settings)
            .is_some_and(|level| is_wanted(rule, level))
        {
            continue;
        }
        let mut check = Check {
            snapshot,
            document,
            text,
            facts,
            resolutions: &resolutions,
            lookup: &lookup,
            suppressions: &suppressions,
            rule,
            found: Vec::new(),
        };
        (rule.check)(&mut check);
        let mut found = check.found;
        found.sort_by_key(|diagnostic| diagnostic.span);
        found.dedup_by(|a, b| a.span == b.span && a.message == b.message);
        found.retain(|diagnostic| !suppressions.silence(rule, diagnostic.span));
        for diagnostic in &mut found {
            diagnostic.severity =
                policy::level(rule, diagnostic.evidence, &settings).unwrap_or(diagnostic.severity);
            diagnostic.is_level_set = settings.rules.contains_key(rule.name);
        }
        diagnostics.append(&mut found);
    }
    let explained: Vec<_> = diagnostics.iter().filter_map(|it| it.explains).collect();
    diagnostics
        .retain(|it| it.explains.is_some() || !explained.iter().any(|by| by.covers(it.span)));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics
}
