//! One command gives one result, whichever front end asks.

use serde_json::{Value, json};

use crate::support::{Client, KEEPER, Project, example};

fn sprint() -> Project {
    let epics = "# Epics\n\n- FR1: Lamps are lit.\n\n## Epic 1: Lamps\n\n### Story 1.1: Wick\n\nCovers FR1.\n";
    let tracker = "development_status:\n  epic-1: backlog\n  1-1-wick: backlog\n";
    Project::new(&[
        ("_bmad-output/planning-artifacts/epics.md", epics),
        ("_bmad-output/implementation-artifacts/sprint-status.yaml", tracker),
    ])
}

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    client
        .request("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }))
}

#[test]
fn the_editor_has_the_context_and_the_coverage_of_the_command_line() {
    let project = sprint();
    let mut client = Client::start(&project);
    let context = project.succeed(&["context", "1.1"]);
    assert!(context.contains("Lamps are lit"), "{context}");
    assert_eq!(execute(&mut client, "callsheet.storyContext", json!({ "id": "1.1" })), context);
    assert_eq!(project.call_tool("story_context", json!({ "id": "1.1" })).unwrap(), context);

    let mut coverage: Value =
        serde_json::from_str(&project.succeed(&["sprint", "coverage", "--json"])).unwrap();
    assert_eq!(coverage["requirements"][0]["id"], "FR1");
    coverage["text"] = project.succeed(&["sprint", "coverage"]).into();
    assert_eq!(execute(&mut client, "callsheet.sprintCoverage", json!({})), coverage);
}

#[test]
fn a_dry_run_is_the_same_diff_everywhere() {
    let project = sprint();
    let (before, renumber) =
        (project.contents(), json!({ "from": "1", "to": "2", "dry_run": true }));
    let diff = project.succeed(&["sprint", "renumber", "1", "2", "--dry-run"]);
    assert!(diff.contains("+## Epic 2"), "{diff}");
    assert_eq!(project.call_tool("sprint_renumber", renumber.clone()).unwrap(), diff);
    assert_eq!(execute(&mut Client::start(&project), "callsheet.sprintRenumber", renumber), diff);
    assert_eq!(project.contents(), before);
}

#[test]
fn a_tracker_is_named_before_or_after_the_subcommand() {
    let project = sprint();
    for arguments in [["--tracker", "gone.yaml", "status"], ["status", "--tracker", "gone.yaml"]] {
        assert!(project.refuse(&[&["sprint"], &arguments[..]].concat()).contains("gone.yaml"));
    }
}

#[test]
fn an_agent_applies_the_safe_fixes_of_the_command_line() {
    let (project, twin) = (example(), example());
    assert!(project.call_tool("fix", json!({ "dry_run": true })).unwrap().contains("+++ b/"));
    assert_eq!(project.contents(), twin.contents());
    let answer = project.call_tool("fix", json!({})).unwrap();
    assert!(answer.starts_with("Fixed 1 finding") && answer.contains(KEEPER), "{answer}");
    twin.run(&["check", "--fix"]);
    assert_eq!(project.contents(), twin.contents());
}

#[test]
fn an_agent_renames_by_name_or_path_and_breaks_nothing() {
    let project = Project::new(&[]);
    project.succeed(&["init"]);
    let before = (project.contents(), project.faults());
    let renamed =
        project.call_tool("rename", json!({ "name": "create-doc", "new_name": "draft-doc" }));
    assert!(renamed.unwrap().contains("tasks/create-doc.md -> .bmad-core/tasks/draft-doc.md"));
    assert_eq!(project.faults(), before.1);
    let back = json!({ "path": ".bmad-core/tasks/draft-doc.md", "new_name": "create-doc" });
    project.call_tool("rename", back).unwrap();
    assert_eq!(project.contents(), before.0);

    let taken =
        project.call_tool("rename", json!({ "name": "create-doc", "new_name": "Party-Mode" }));
    assert!(taken.unwrap_err().contains("already exists"));
    let story = sprint().call_tool("rename", json!({ "name": "1.1", "new_name": "x" }));
    assert!(story.unwrap_err().contains("sprint_renumber"));
}
