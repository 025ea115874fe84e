//! Epics, stories, trackers and change proposals.

mod companions;
mod cycle;
mod editor;
mod faults;
mod model;
mod products;
mod proof;
mod proposals;
mod renumber;
mod sprint;

use crate::support::Project;

const TRACKED: &str = include_str!("../../fixtures/artifacts/tracked.txt");
const SHARDED: &str = include_str!("../../fixtures/artifacts/sharded.txt");
const CHINESE: &str = include_str!("../../fixtures/artifacts/chinese.txt");
const SPANISH: &str = include_str!("../../fixtures/artifacts/spanish.txt");

const EPICS: &str = "_bmad-output/planning-artifacts/epics.md";
const PROPOSAL: &str = "_bmad-output/planning-artifacts/sprint-change-proposal-2026-03-01.md";
const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";
const STORY: &str = "_bmad-output/implementation-artifacts/2-1-search.md";

/// The project of a fixture, in which a line `=== path` starts each file.
fn project(fixture: &str) -> Project {
    with_line_ends(fixture, "\n")
}

fn with_line_ends(fixture: &str, ending: &str) -> Project {
    let project = Project::new(&[]);
    for file in fixture.split("=== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        project.write(path, text.replace('\n', ending));
    }
    project
}

/// Each finding as `file name: severity rule @ the rest of its line`.
fn findings(project: &Project) -> Vec<String> {
    // The fixtures have stories in review with open tasks, which the tests of `verify` judge.
    let all = project.check(&["--min-severity", "hint"]).into_iter();
    let described = all.filter(|it| it.rule != "false-claim").map(|it| {
        let text = project.read(&it.path);
        let rest: String =
            text.lines().nth(it.line - 1).unwrap().chars().skip(it.column - 1).collect();
        format!("{}: {} {} @ {rest}", it.path.rsplit('/').next().unwrap(), it.severity, it.rule)
    });
    described.collect()
}

/// Asserts that there are exactly these findings, each given by its start.
#[track_caller]
fn assert_findings(project: &Project, expected: &[&str]) {
    let found = findings(project);
    let agrees = found.len() == expected.len()
        && found.iter().zip(expected).all(|(it, start)| it.starts_with(start));
    assert!(agrees, "expected {expected:#?}\nfound {found:#?}");
}

/// A file without the date that each change of a tracker renews.
fn unstamped(bytes: &[u8]) -> String {
    let stamp = regex::Regex::new("last_updated: [0-9-]+").unwrap();
    stamp.replace(std::str::from_utf8(bytes).unwrap(), "last_updated:").into_owned()
}
