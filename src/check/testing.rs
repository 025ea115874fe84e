//! How rules are tested.

use super::{Diagnostic, Rule, check_paths};
use crate::testing::Fixture;

/// Each finding of `rule`, with the text it points at and that text's file.
fn findings(rule: &Rule, project: &Fixture) -> Vec<(String, Diagnostic, String)> {
    let mut found = Vec::new();
    for checked in check_paths(&project.snapshot, std::slice::from_ref(&project.root)) {
        for diagnostic in checked.diagnostics.iter().filter(|it| it.rule.name == rule.name) {
            let text = checked.text()[diagnostic.span].to_owned();
            found.push((text, diagnostic.clone(), project.relative(&checked.path)));
        }
    }
    found
}

/// Asserts that `rule` finds exactly these: the text under each finding, and words that
/// occur in its `severity: message`.
#[track_caller]
pub fn assert_finds(rule: &Rule, files: &str, expected: &[(&str, &str)]) {
    let found: Vec<_> = (findings(rule, &Fixture::new(files)).into_iter())
        .map(|(text, it, _)| (text, format!("{}: {}", it.severity.name(), it.message)))
        .collect();
    let agrees = found.len() == expected.len()
        && found.iter().zip(expected).all(|(got, want)| got.0 == want.0 && got.1.contains(want.1));
    assert!(agrees, "expected {expected:#?}\nfound {found:#?}");
}

/// Applies the fix whose title holds `title` to the first finding, asserts that a finding
/// went away, and gives the project and the text of the file it was in.
#[track_caller]
pub fn fixed(rule: &Rule, files: &str, title: &str) -> (Fixture, String) {
    let mut project = Fixture::new(files);
    let before = findings(rule, &project);
    let (_, diagnostic, path) = before.first().expect("a finding");
    let fix = diagnostic.fixes.iter().find(|fix| fix.title.contains(title));
    project.apply(&fix.unwrap_or_else(|| panic!("no such fix: {diagnostic:#?}")).plan);
    assert!(findings(rule, &project).len() < before.len(), "the finding is still there");
    let text = std::fs::read_to_string(project.root.join(path)).unwrap_or_default();
    (project, text)
}
