//! Where else the verdicts show.

use serde_json::json;

use super::*;
use crate::support::Client;

/// Story 1.1 has changed `src/jars.js`, and does not say so.
fn incomplete(status: &str) -> Project {
    let project = committed();
    project.write("src/jars.js", "1");
    hand_in(&project, FIRST, status, "- src/shelf.js");
    project
}

fn warned(project: &Project, arguments: &[&str]) -> Vec<String> {
    project.check(arguments).into_iter().filter(|it| it.is_fault()).map(|it| it.rule).collect()
}

#[test]
fn check_reports_a_story_in_review_and_one_that_was_finished_since() {
    assert_eq!(warned(&incomplete("review"), &[]), ["false-claim"]);
    assert_eq!(warned(&incomplete("in-progress"), &[]), [""; 0]);
    let project = incomplete("done");
    project.script("commit");
    assert_eq!(warned(&project, &[]), [""; 0]);
    assert_eq!(warned(&project, &["--since", "HEAD~1"]), ["false-claim"]);
    assert_eq!(warned(&project, &["--since", "HEAD"]), [""; 0]);
}

#[test]
fn a_spec_that_says_done_is_checked_while_its_tracker_waits_for_the_review() {
    let project = Project::from_repository("examples/apiary");
    let spec = "_bmad-output/implementation-artifacts/spec-1-2-weigh-a-hive.md";
    project.replace(spec, "'in-review'", "'done'");
    assert!(warned(&project, &[]).contains(&"false-claim".to_owned()));
}

#[test]
fn by_default_only_a_story_that_was_handed_in_can_fail() {
    let status =
        |project: &Project, more: &[&str]| project.run(&[&["verify"], more].concat()).status;
    assert_eq!(status(&incomplete("in-progress"), &[]), 0);
    let project = incomplete("done");
    assert_eq!(status(&project, &[]), 1);
    project.script("commit");
    let selections =
        [&[][..], &["--all"], &["--since", "HEAD~1"], &["--since", "HEAD"], &[FIRST], &["9.9"]];
    assert_eq!(selections.map(|it| status(&project, it)), [0, 1, 1, 0, 1, 2]);
}

#[test]
fn setting_a_story_to_review_prints_what_fails() {
    let printed = incomplete("in-progress").succeed(&["sprint", "set", "1.1", "review"]);
    assert!(
        printed.contains("the File List lacks 1 changed file") && printed.contains("src/jars.js"),
        "{printed}"
    );
}

#[test]
fn the_page_for_a_pull_request_keeps_a_storys_text_as_text() {
    let project = incomplete("review");
    project.replace(FIRST, "by name.", "by <img src=x> | [name](x).");
    let page = project.run(&["verify", "--format", "markdown"]).stdout;
    for part in [
        "## 1.1 List jars (review)",
        "| Changed files are listed | **failed** |",
        "- Jars are sorted by \\<img src=x\\> \\| \\[name\\](x).",
        "| `src/jars.js` | added |",
        "does not judge whether the code works",
    ] {
        assert!(page.contains(part), "{part} in {page}");
    }
}

#[test]
fn an_annotation_stands_on_the_line_that_fails() {
    let printed = incomplete("review").run(&["verify", "--format", "github"]).stdout;
    assert!(
        printed
            .starts_with(&format!("::error file={FIRST},line=16,title=Changed files are listed::")),
        "{printed}"
    );
}

#[test]
fn git_shows_who_touched_a_file_that_no_story_lists() {
    let project = incomplete("done");
    project.script("commit");
    assert!(project.succeed(&["sprint", "touched", "src/jars.js"]).starts_with("1.1 List jars"));
}

#[test]
fn the_editor_shows_a_failure_with_its_fix() {
    let project = incomplete("review");
    let mut client = Client::start(&project);
    client.open(FIRST);
    client.wait_for_faults(FIRST, &["false-claim"]);
    let command = json!({ "command": "callsheet.verify", "arguments": [client.uri(FIRST)] });
    let answer = client.request("workspace/executeCommand", command);
    assert_eq!(answer["stories"][0]["checks"][0]["verdict"], "failed");
    client.run_action(FIRST, "File List", "Add the changed files");
    assert!(project.read(FIRST).contains("- src/shelf.js\n- src/jars.js\n"));
}

#[test]
fn an_agent_verifies_and_mends_over_mcp() {
    let project = incomplete("review");
    let verify = || project.call_tool("verify", json!({ "stories": ["1.1"] })).unwrap();
    assert!(verify().contains("FAILED"));
    project.call_tool("fix_file_list", json!({})).unwrap();
    assert!(!verify().contains("FAILED"));
}
