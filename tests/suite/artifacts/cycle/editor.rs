//! The same through the language server.

use serde_json::json;

use super::*;
use crate::support::Client;

fn execute(client: &mut Client, command: &str, argument: Value) -> Value {
    client
        .request("workspace/executeCommand", json!({ "command": command, "arguments": [argument] }))
}

#[test]
fn code_actions_take_a_story_through_the_cycle_with_no_prompt() {
    let project = project(APIARY);
    let mut client = Client::start(&project);
    client.run_action(EPICS, "Weigh §a hive", "Start story 1.2");
    client.run_action(WEIGH, "§Acceptance", "Set story 1.2 to in-progress");
    client.run_action(TRACKER, "1-2-§weigh", "Set story 1.2 to review");
    assert_has(&project.read(WEIGH), "Status: review");
    client.run_action(EPICS, "List §hives", "Insert a story after 1.1");
    client.run_action(EPICS, "Label §jars", "Split story 1.3");
    assert_has(&project.read(TRACKER), "1-1a-untitled: backlog\n  1-2-weigh-a-hive: review");
    assert_has(&project.read(TRACKER), "1-4-untitled: backlog\n  1-5-log-a-harvest");

    // A stand-in title gives way to the real one when the story starts.
    project.replace(EPICS, "1.4: Untitled", "1.4: Print labels");
    execute(&mut client, "callsheet.sprintStart", json!({ "id": "1.4" }));
    assert_has(&project.read(TRACKER), "1-4-print-labels: backlog");
    assert_has(&project.read("work/1-4-print-labels.md"), "Status: draft");
}

#[test]
fn a_lens_offers_each_open_storys_next_step() {
    let project = project(APIARY);
    project.replace(TRACKER, "jars: backlog", "jars: in-progress");
    let mut client = Client::start(&project);
    let lenses = client.request("textDocument/codeLens", client.document(TRACKER));
    let on_keys = lenses.as_array().unwrap().iter().filter(|it| it["range"]["start"]["line"] != 0);
    let shown: Vec<_> =
        on_keys.map(|it| json!([it["range"]["start"]["line"], it["command"]["title"]])).collect();
    assert_eq!(shown[..2], [json!([4, "Start story 1.2"]), json!([6, "Set story 1.3 to review"])]);
}

#[test]
fn the_sprint_view_gets_places_drift_and_the_next_story() {
    let project = project(APIARY);
    project.replace("work/1-1-list-hives.md", "done", "review");
    let mut client = Client::start(&project);
    let answer = execute(&mut client, "callsheet.sprintStatus", json!({}));
    let [product] = &answer["products"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!([&product["name"], &product["next"]], ["Apiary", "1.2"]);
    assert_eq!(client.path_of(&product["tracker"]), TRACKER);
    let stories = &product["epics"][0]["stories"];
    assert_eq!(stories[0]["drift"], "done in the tracker, review in the story");
    assert_eq!((&*client.path_of(&stories[1]["uri"]), &stories[1]["line"]), (EPICS, &json!(12)));

    execute(
        &mut client,
        "callsheet.sprintSync",
        json!({ "tracker": product["tracker"], "from": "stories" }),
    );
    assert_has(&project.read(TRACKER), "1-1-list-hives: review");
}

#[test]
fn a_file_list_links_to_the_source_and_back() {
    let (project, story) = (project(APIARY), "work/1-1-list-hives.md");
    let mut client = Client::start(&project);
    let links = client.request("textDocument/documentLink", client.document(story));
    let targets: Vec<_> =
        links.as_array().unwrap().iter().map(|it| client.path_of(&it["target"])).collect();
    assert_eq!(targets, ["src/hives.ts"]);
    let offered = client.request("textDocument/completion", client.at(story, "src/§gone"));
    assert_has(&offered.to_string(), "src/jars.ts");
    let source = json!({ "uri": client.uri("src/hives.ts") });
    assert_eq!(
        execute(&mut client, "callsheet.storiesOfFile", source),
        json!([{ "id": "1.1", "title": "List hives", "uri": client.uri(story) }])
    );
}

#[test]
fn hover_on_a_requirement_says_what_covers_it() {
    let project = project(APIARY);
    let mut client = Client::start(&project);
    for (at, said) in [("F§R2", "story 1.2 (backlog)"), ("F§R5", "No epic or story covers it")] {
        let hover = client.request("textDocument/hover", client.at("plans/prd.md", at));
        assert_has(&hover.to_string(), said);
    }
}

#[test]
fn the_sprint_view_says_what_can_be_done_and_shows_what_is_only_planned() {
    let project = project(APIARY);
    project.write("work/deferred-work.md", "# Deferred work\n\n- Round the weights\n");
    let mut client = Client::start(&project);
    let product = |client: &mut Client| {
        execute(client, "callsheet.sprintStatus", json!({}))["products"][0].take()
    };
    let before = product(&mut client);
    assert_eq!(before["deferred"][0]["text"], "Round the weights");
    let (epic, story) = (&before["epics"][0], &before["epics"][0]["stories"][1]);
    assert_eq!((&story["can"][0], &story["lettered"]), (&json!("start"), &json!("1.2a")));

    execute(&mut client, "callsheet.sprintStart", json!({ "id": story["name"] }));
    let added = json!({ "id": epic["end"], "title": "Sell honey" });
    assert_eq!(execute(&mut client, "callsheet.sprintInsert", added)["moved"], json!([]));
    let stories = product(&mut client)["epics"][0]["stories"].take();
    assert_eq!(stories[1]["can"], json!(["set", "letter"]));
    assert_eq!(stories.as_array().unwrap().last().unwrap()["title"], "Sell honey");

    project.replace(TRACKER, "  1-2-weigh-a-hive: backlog", "");
    let story = product(&mut Client::start(&project))["epics"][0]["stories"][1].take();
    assert_eq!([&story["id"], &story["remark"]], ["1.2", "not in the tracker"]);
}

#[test]
fn the_sprint_view_shows_an_untracked_epic_and_specs_with_no_id() {
    let project = project(APIARY);
    let epic = "\n## Epic 9: Wax\n\n### Story 9.1: Melt combs\n";
    project.write(EPICS, project.read(EPICS) + epic);
    project.write("work/spec-lids.md", "---\ntitle: Lids\nroute: one-shot\nstatus: draft\n---\n");
    let answer = execute(&mut Client::start(&project), "callsheet.sprintStatus", json!({}));
    let epics = answer["products"][0]["epics"].as_array().unwrap().iter();
    let shown: Vec<_> = epics.map(|it| json!([it["title"], it["stories"][0]["title"]])).collect();
    let last = [json!(["Wax", "Melt combs"]), json!(["Specs with no id", "Lids"])];
    assert!(shown.ends_with(&last), "{shown:?}");
}
