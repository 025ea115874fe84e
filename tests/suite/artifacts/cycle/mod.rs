//! A story's way from the epics to done.

mod editor;
mod replanning;
mod starting;
mod statuses;
mod tracing;
mod walk;

use serde_json::Value;

use super::{SHARDED, assert_findings, project, with_line_ends};
use crate::support::Project;

const APIARY: &str = include_str!("../../../fixtures/artifacts/cycle.txt");
const EPICS: &str = "plans/epics.md";
const TRACKER: &str = "work/sprint-status.yaml";
const WEIGH: &str = "work/1-2-weigh-a-hive.md";

fn sprint(project: &Project, arguments: &[&str]) -> String {
    project.succeed(&[&["sprint"], arguments].concat())
}

/// The error of a command, which must have written nothing.
fn refusal(project: &Project, arguments: &[&str]) -> String {
    let before = project.contents();
    let error = project.refuse(&[&["sprint"], arguments].concat());
    assert!(project.contents() == before, "{arguments:?} wrote something");
    error
}

fn json(project: &Project, command: &str) -> Value {
    serde_json::from_str(&sprint(project, &[command, "--json"])).unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
