//! The commands and lenses that editors offer.

use serde_json::{Value, json};

use crate::support::{Client, KEEPER, Project, example};

const TRACKER: &str = "docs/stories/sprint-status.yaml";
const STORY: &str = "docs/stories/1.1.story.md";

fn sprint() -> Project {
    let template =
        |name| format!("template:\n  output:\n    filename: {name}\nsections:\n  - title: Aim\n");
    Project::new(&[
        (".bmad-core/core-config.yaml", "devStoryLocation: docs/stories\n"),
        (
            ".bmad-core/templates/story-tmpl.yaml",
            &template("docs/stories/{{epic_num}}.{{story_num}}.{{story_title_short}}.md"),
        ),
        (
            ".bmad-core/templates/gate-tmpl.yaml",
            &template("docs/qa/{{epic_num}}.{{story_num}}-{{story_slug}}.yml"),
        ),
        (
            "docs/epics.md",
            "# Epics\n\n## Epic 1: Seeds\n\n### Story 1.1: Lend seeds\n\n### Story 1.2: Count jars\n",
        ),
        (STORY, "# Story 1.1: Lend seeds\n\n## Status\n\nDone\n\n## Story\n\nLend them.\n"),
        (
            TRACKER,
            "development_status:\n  epic-1: in-progress\n  1-1-lend-seeds: done\n  1-2-count-jars: backlog\n",
        ),
    ])
}

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    let params = json!({ "command": format!("callsheet.{command}"), "arguments": [argument] });
    let id = client.ask("workspace/executeCommand", params);
    client.response(id.into())
}

#[test]
fn the_values_in_a_file_name_are_asked_for_or_worked_out() {
    let project = sprint();
    let mut client = Client::start(&project);
    let asked = execute(&mut client, "createDoc", json!({ "template": "story", "ask": true }));
    let expected = [("epic_num", "1"), ("story_num", "2"), ("story_title_short", "Count jars")];
    let expected = expected.map(|(key, value)| json!({ "key": key, "suggestion": value }));
    assert_eq!(asked["error"]["data"]["needsValues"], json!(expected));

    for (template, path) in
        [("gate", "docs/qa/1.1-lend-seeds.yml"), ("story", "docs/stories/1.2.Count-jars.md")]
    {
        let answer = execute(&mut client, "createDoc", json!({ "template": template }));
        assert_eq!(answer["result"]["message"], format!("Wrote {path}"));
    }
}

#[test]
fn a_tracker_shows_its_progress_and_a_finished_story_only_verifies() {
    let project = sprint();
    let mut client = Client::start(&project);
    let lenses = client.request("textDocument/codeLens", client.document(TRACKER));
    assert_eq!(lenses[0]["command"]["title"], "1 of 2 stories done · next: 1.2 Count jars");
    let lenses = client.request("textDocument/codeLens", client.document(STORY));
    assert_eq!(
        (&lenses[0]["command"]["title"], &lenses[1]),
        (&json!("Verify story 1.1"), &json!(null))
    );
}

#[test]
fn assemble_starts_from_the_whole_document_even_if_only_a_tab_holds_it() {
    let project = example();
    let mut client = Client::start(&project);
    let (whole, argument) = (project.read("docs/prd.md"), json!(client.uri("docs/prd.md")));
    let refusal = execute(&mut client, "assembleDoc", argument.clone())["error"]["message"].take();
    assert!(refusal.as_str().unwrap().contains("has no shards in docs/prd"), "{refusal}");

    execute(&mut client, "shardDoc", argument.clone());
    std::fs::remove_file(project.path("docs/prd.md")).unwrap();
    client.open_with("docs/prd.md", &whole);
    let change = json!({ "changes": [{ "uri": argument, "type": 3 }] });
    client.notify("workspace/didChangeWatchedFiles", change);
    execute(&mut client, "assembleDoc", argument);
    assert_eq!(project.read("docs/prd.md"), whole);
}

#[test]
fn a_file_that_is_no_resource_has_no_graph() {
    let project = example();
    let mut client = Client::start(&project);
    let argument = json!({ "uri": client.uri("docs/prd.md"), "focus": true });
    let refusal = execute(&mut client, "graph", argument)["error"]["message"].take();
    assert!(refusal.as_str().unwrap().starts_with("prd.md has no dependencies"), "{refusal}");
}

#[test]
fn an_overview_lets_a_skill_stand_for_its_steps() {
    let skill = |name| {
        format!("---\nname: {name}\ndescription: A skill\n---\nRead `./steps/step-01-go.md`.\n")
    };
    let project = Project::new(&[
        ("_bmad/config.toml", ""),
        (".claude/skills/bmad-sow/SKILL.md", &skill("bmad-sow")),
        (".claude/skills/bmad-sow/steps/step-01-go.md", "# Go\n"),
    ]);
    let mut client = Client::start(&project);
    for (overview, nodes) in [(false, 2), (true, 1)] {
        let graph = execute(&mut client, "graph", json!({ "overview": overview }))["result"].take();
        let counts = ["nodes", "edges"].map(|key| graph[key].as_array().unwrap().len());
        assert_eq!(counts, [nodes, nodes - 1], "{graph}");
    }
}

#[test]
fn a_rename_tells_of_the_tool_copies_that_it_leaves() {
    let project = example();
    project.write(".cursor/rules/bmad/keeper.mdc", "tasks:\n  - inspect-lamp.md\n");
    project.write(".cursor/rules/other.mdc", "re-inspect-lamp.md\n");
    let mut client = Client::start(&project);
    let mut rename = client.at(KEEPER, "- §inspect-lamp.md");
    rename["newName"] = json!("trim-wick");
    client.request("textDocument/rename", rename);
    let notice = client.wait_for("window/showMessage", |_| true)["message"].take();
    assert!(
        notice.as_str().unwrap().contains("`inspect-lamp.md`: .cursor/rules/bmad/keeper.mdc. "),
        "{notice}"
    );
}
