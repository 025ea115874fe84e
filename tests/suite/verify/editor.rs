//! `verify` in the lenses and the Sprint view.

use serde_json::json;

use super::*;
use crate::support::Client;

fn execute(client: &mut Client, command: &str, argument: &Value) -> Value {
    let request = json!({ "command": command, "arguments": [argument] });
    client.request("workspace/executeCommand", request)
}

fn handed_in() -> Project {
    let project = committed();
    project.write("src/jars.js", "export const jars = [];\n");
    project.write("src/shelf.js", "export const shelf = [1];\n");
    hand_in(&project, FIRST, "review", "- src/jars.js");
    project
}

#[test]
fn a_lens_verifies_a_story_once_it_has_begun() {
    let project = handed_in();
    let mut client = Client::start(&project);
    let unbegun = client.request("textDocument/codeLens", client.document(SECOND));
    assert!(!unbegun.to_string().contains("Verify"), "{unbegun}");
    let lens = client.request("textDocument/codeLens", client.document(FIRST))[0]["command"].take();
    assert_eq!(lens["title"], "Verify story 1.1");
    let answer = execute(&mut client, lens["command"].as_str().unwrap(), &lens["arguments"][0]);
    assert!(
        answer["text"].as_str().unwrap().contains("the File List lacks 1 changed file"),
        "{answer}"
    );
}

#[test]
fn a_claim_is_checked_again_when_the_code_changes() {
    let project = handed_in();
    let mut client = Client::start(&project);
    let mut hears = |text: &str| {
        client.wait_until(|all| all.get(FIRST).is_some_and(|it| it.to_string().contains(text)));
    };
    hears("lacks 1 changed file");
    project.write("src/lids.js", "1");
    hears("lacks 2 changed files (src/lids.js");
}

#[test]
fn the_view_marks_a_false_claim_until_it_is_fixed() {
    let project = handed_in();
    let mut client = Client::start(&project);
    let first = |client: &mut Client| {
        let mut view = execute(client, "callsheet.sprintStatus", &json!({}));
        let story = view["products"][0]["epics"][0]["stories"][0].take();
        json!([story["failures"], story["can"]])
    };
    assert_eq!(
        first(&mut client),
        json!([["the File List lacks 1 changed file"], ["set", "verify", "fix", "letter"]])
    );
    execute(&mut client, "callsheet.fixFileList", &json!({ "stories": ["1.1"] }));
    assert_eq!(first(&mut client), json!([[], ["set", "verify", "letter"]]));
}
