//! `verify`, on generated git repositories.
#![cfg(unix)] // Needs git and `sh`, which Wine lacks.

mod changes;
mod checks;
mod editor;
mod fix;
mod interfaces;

use serde_json::Value;

use crate::support::Project;

const TRACKER: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";
const FIRST: &str = "_bmad-output/implementation-artifacts/1-1-list-jars.md";
const SECOND: &str = "_bmad-output/implementation-artifacts/1-2-label-jars.md";

fn story(title: &str) -> String {
    format!(
        "# Story {title}\n\nStatus: ready-for-dev\n\n## Acceptance Criteria\n\n\
        1. Jars are sorted by name.\n\n## Tasks / Subtasks\n\n- [ ] Sort the jars\n- [ ] Test it\n\n\
        ## Dev Agent Record\n\n### File List\n\n## Change Log\n"
    )
}

/// Two stories that are ready, and one source file.
fn planned() -> Project {
    let tracker = "development_status:\n  epic-1: in-progress\n  \
        1-1-list-jars: ready-for-dev\n  1-2-label-jars: ready-for-dev\n";
    Project::new(&[
        ("_bmad/config.toml", "[core]\n"),
        (TRACKER, tracker),
        (FIRST, &story("1.1: List jars")),
        (SECOND, &story("1.2: Label jars")),
        ("src/shelf.js", "export const shelf = [];\n"),
    ])
}

fn committed() -> Project {
    let project = planned();
    project.script("git init -qb main; commit");
    project
}

/// Ticks a story's tasks, fills its File List with `list`, and gives it `status` in both places.
fn hand_in(project: &Project, path: &str, status: &str, list: &str) {
    let text = project.read(path).replace("[ ]", "[x]").replace("ready-for-dev", status);
    project.write(path, text.replace("### File List\n", &format!("### File List\n\n{list}\n")));
    let key = path.rsplit('/').next().unwrap().trim_end_matches(".md");
    project.replace(TRACKER, &format!("{key}: ready-for-dev"), &format!("{key}: {status}"));
}

struct Verified(Value);

#[track_caller]
fn verify(project: &Project, id: &str) -> Verified {
    let output = project.run(&["verify", id, "--json"]);
    let mut answer: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
    let story = Verified(answer["stories"][0].take());
    assert_eq!(output.status, i32::from(!story.failures().is_empty()));
    story
}

fn texts(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|it| it[field].as_str().unwrap().to_owned()).collect()
}

impl Verified {
    fn checks(&self) -> impl Iterator<Item = &Value> {
        self.0["checks"].as_array().unwrap().iter()
    }

    fn verdict(&self, name: &str) -> &str {
        self.checks().find(|it| it["name"] == name).map_or("", |it| it["verdict"].as_str().unwrap())
    }

    /// Each failed check's name, with its paths or lines.
    fn failures(&self) -> Vec<String> {
        let failed = self.checks().filter(|it| it["verdict"] == "failed");
        let line = |it: &Value| {
            format!("{}: {}", it["name"].as_str().unwrap(), texts(&it["items"], "text").join(", "))
        };
        failed.map(line).collect()
    }

    fn files(&self) -> Vec<String> {
        texts(&self.0["changes"]["files"], "path")
    }

    fn found_by(&self) -> Vec<String> {
        texts(&self.0["changes"]["sources"], "found_by")
    }
}
