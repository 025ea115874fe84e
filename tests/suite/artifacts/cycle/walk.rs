//! The walk of `docs/sprint.md`, on real projects.

use std::collections::BTreeMap;
use std::process::Command;

use super::*;
use crate::support::corpus;

/// How many findings each rule has, hints included.
fn findings(project: &Project) -> BTreeMap<(String, String), usize> {
    let mut counts = BTreeMap::new();
    // No code is written on this walk, which `false-claim` rightly says.
    for finding in project.check(&[]).into_iter().filter(|it| it.rule != "false-claim") {
        *counts.entry((finding.rule, finding.severity)).or_default() += 1;
    }
    counts
}

/// What BMad's own sprint script objects to. No real tracker here is free of that to begin with.
fn objections(project: &Project, tracker: &str) -> Value {
    let [upstream, python] =
        ["CALLSHEET_UPSTREAM", "CALLSHEET_PYTHON"].map(|name| std::env::var(name).expect(name));
    let script =
        format!("{upstream}/src/bmm-skills/plan/bmad-sprint-planning/scripts/sprint_plan.py");
    let mut validate = Command::new(python);
    validate.args([&script, "validate", "--status-file"]).arg(project.path(tracker));
    let verdict: Value = serde_json::from_slice(&validate.output().unwrap().stdout).unwrap();
    assert!(verdict["problems"].is_array(), "{verdict}");
    verdict["problems"].clone()
}

#[test]
#[ignore = "needs CALLSHEET_CORPUS, CALLSHEET_UPSTREAM and CALLSHEET_PYTHON"]
fn real_projects_go_through_the_cycle_and_check_no_worse() {
    for (name, id, next) in [("ai-dungeon-master", "2.1", "2.2"), ("etch", "5.3", "5.4")] {
        let project = Project::copy_of(&corpus("../wild").join(name));
        let (before, report) = (findings(&project), json(&project, "status"));
        let objected = || report["tracker"].as_str().map(|it| objections(&project, it));
        let old_objections = objected();
        let step = |arguments: &[&str]| {
            let message = sprint(&project, arguments);
            for (rule, count) in findings(&project) {
                assert!(before.get(&rule) >= Some(&count), "{name}: {arguments:?} added {rule:?}");
            }
            assert_eq!(objected(), old_objections, "{name}: {arguments:?}");
            message
        };
        assert_has(&step(&["start"]), &format!("for story {id},"));
        step(&["set", id, "in-progress"]);
        step(&["set", id, "review"]);
        step(&["split", id, "The common case", "The odd cases"]);
        step(&["insert", next, "Measure it first"]);
        let story = json(&project, "status")["next"].clone();
        assert_eq!([&story["title"], &story["status"]], ["The common case", "review"], "{name}");
        let file = story["file"].as_str().unwrap();
        project.write(file, project.read(file).replace("[ ]", "[x]"));
        step(&["set", id, "done"]);

        let after = json(&project, "status");
        let grown = |key: &str| after[key].as_u64().unwrap() - report[key].as_u64().unwrap();
        assert_eq!((grown("done"), grown("total")), (1, 2), "{name}");
        assert_eq!([&after["next"]["id"], &after["next"]["title"]], [next, "Measure it first"]);
    }
}
