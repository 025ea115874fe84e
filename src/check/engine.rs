//! Runs the rules, at the severities that the user chose, on what the user has not suppressed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::rules::unreadable_file;
use super::{Check, Diagnostic, baseline, policy, suppression};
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
        let mut checked = Checked { path: path.to_owned(), ..Checked::default() };
        // A fault of ours in one file must not cost the user the others.
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            checked.document = snapshot.document(path);
            checked.diagnostics = match &checked.document {
                Some(document) => run_rules(snapshot, document),
                None => read_failure(snapshot, path).into_iter().collect(),
            };
        }));
        if outcome.is_err() {
            checked.diagnostics =
                vec![unreadable_file::diagnostic("Callsheet failed on it; please report this")];
        }
        Arc::new(checked)
    }
}

/// Checks files and whole folders on every core. An identical copy is left to its original
/// if that is checked too.
pub fn check_paths(snapshot: &Snapshot, paths: &[Utf8PathBuf]) -> Vec<Arc<Checked>> {
    let mut files = Vec::new();
    let mut checked = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let below = snapshot.files_under(path);
        files.extend_from_slice(&below.paths);
        let in_project = |folder: &&Utf8PathBuf| folder.iter().any(|part| part.contains("bmad"));
        checked.extend(below.unreadable_folders.iter().filter(in_project).map(|folder| {
            let cause = snapshot.listing(folder).error.as_ref().map(ToString::to_string);
            let diagnostics = vec![unreadable_file::diagnostic(&cause.unwrap_or_default())];
            Arc::new(Checked { path: folder.clone(), document: None, diagnostics })
        }));
    }
    files.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    files.dedup();
    let is_checked =
        |path: Utf8PathBuf| files.binary_search_by_key(&path.as_str(), |it| it.as_str()).is_ok();
    // Rules wait for values that take in many files, so first every core reads its share.
    let read = |path: &Utf8PathBuf| {
        let is_wanted =
            snapshot.place(path).is_some() && !snapshot.original_of(path).is_some_and(is_checked);
        if is_wanted {
            // A fault of ours comes again in `check_file`, which reports it.
            let _ = catch_unwind(AssertUnwindSafe(|| snapshot.document(path)));
        }
        is_wanted.then(|| path.clone())
    };
    let wanted: Vec<_> = snapshot.map_files(&files, read).into_iter().flatten().collect();
    checked.extend(snapshot.map_files(&wanted, |path| check_file(snapshot, path)));
    checked
}

fn read_failure(snapshot: &Snapshot, path: &Utf8Path) -> Option<Diagnostic> {
    if baseline::is_file(path) {
        return baseline::damage(snapshot, path).map(|cause| unreadable_file::diagnostic(&cause));
    }
    snapshot.place(path)?;
    let error = snapshot.source(path).err().filter(|error| *error != ReadError::NotFound)?;
    let mut diagnostic = unreadable_file::diagnostic(&error.to_string());
    let settings = settings::governing(snapshot, path.parent()?);
    diagnostic.severity = policy::level(diagnostic.rule, diagnostic.evidence, &settings)?;
    Some(diagnostic)
}

fn run_rules(snapshot: &Snapshot, document: &Document) -> Vec<Diagnostic> {
    let settings = settings::governing(snapshot, document.folder());
    let resolutions = snapshot.resolutions(document);
    let (text, facts) = (document.text(), &*document.facts);
    let suppressions = suppression::find(document);
    let lookup = Lookup::new(snapshot, document);
    let mut diagnostics = Vec::new();
    for rule in super::all() {
        if policy::level(rule, rule.evidence, &settings).is_none() {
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
        }
        diagnostics.append(&mut found);
    }
    let explained: Vec<_> = diagnostics.iter().filter_map(|it| it.explains).collect();
    diagnostics
        .retain(|it| it.explains.is_some() || !explained.iter().any(|by| by.covers(it.span)));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics
}
