//! Navigation, completion, fixes and rename, through the language server.

use serde_json::{Value, json};

use super::*;
use crate::support::Client;

/// `file name: line` of each location in a response.
fn places(project: &Project, client: &Client, response: &Value) -> Vec<String> {
    let all = response.as_array().cloned().unwrap_or_else(|| vec![response.clone()]);
    let described = all.iter().map(|it| {
        let [uri, range] = [["uri", "targetUri"], ["range", "targetSelectionRange"]]
            .map(|[a, b]| it.get(a).unwrap_or(&it[b]));
        let (path, line) = (client.path_of(uri), range["start"]["line"].as_u64().unwrap());
        format!(
            "{}: {}",
            path.rsplit('/').next().unwrap(),
            project.read(&path).lines().nth(line as usize).unwrap()
        )
    });
    described.collect()
}

#[test]
fn each_kind_of_reference_leads_to_its_definition() {
    let project = project(TRACKED);
    let mut client = Client::start(&project);
    for (path, context, expected) in [
        (TRACKER, "2-1-se§arch", "2-1-search.md: # Story 2.1"),
        (TRACKER, "2-10-5§-day", "epics.md: ### Story 2.10"),
        (TRACKER, "ep§ic-1:", "epics.md: ## Epic 1: Import"),
        (EPICS, "Story §2.1:", "2-1-search.md: # Story 2.1"),
        (STORY, "FR§-2", "prd.md: - **FR2:**"),
        (STORY, "A§D-1", "architecture.md: - AD-1"),
        (STORY, "(AC: 1-§2)", "2-1-search.md: 2. Results are"),
        (STORY, "#§caching", "architecture.md: ## 4.2 Caching"),
        (STORY, "Services - §Mailer", "architecture.md: ### Mailer"),
        (STORY, "#§Section 5.5", "architecture.md: ## 5.5 Queues"),
        (STORY, "#§Story-2.1", "epics.md: ### Story 2.1"),
        (STORY, "prd.md#§FR3", "prd.md: #### FR-3"),
    ] {
        let response = client.request("textDocument/definition", client.at(path, context));
        let found = places(&project, &client, &response);
        assert!(found[0].starts_with(expected), "{context}: {found:?}");
    }
}

#[test]
fn references_join_the_tracker_the_epics_and_the_prose() {
    let project = project(TRACKED);
    let mut client = Client::start(&project);
    let mut params = client.at(EPICS, "Story §1.1:");
    params["context"] = json!({ "includeDeclaration": true });
    let response = client.request("textDocument/references", params);
    let found = places(&project, &client, &response).join("\n");
    for part in [
        "1-1-import-csv: done",
        "Follows Stories 1.1",
        "after Story 1.1",
        "1-1-import-csv.md: # Story 1.1",
    ] {
        assert!(found.contains(part), "{part} is not in\n{found}");
    }
}

#[test]
fn hovers_and_inlay_hints_give_the_status() {
    let project = project(TRACKED);
    project.replace(TRACKER, "search: review", "search: done");
    let mut client = Client::start(&project);
    for (path, context, expected) in [
        (STORY, "after Story §1.1", "**Story 1.1: Import a CSV**\n\nStatus: done\n\nAs a member"),
        (STORY, "§NFR1", "A search takes under a second."),
        (STORY, "(AC: §1", "1. Results appear"),
        (STORY, "#§caching", "Entries are kept for a day"),
        (TRACKER, "§epic-2:", "1/4 done"),
    ] {
        let hover = client.request("textDocument/hover", client.at(path, context));
        assert!(hover["contents"]["value"].as_str().unwrap().contains(expected), "{hover}");
    }
    let mut params = client.document(EPICS);
    params["range"] =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    let hints = client.request("textDocument/inlayHint", params);
    let labels: Vec<_> =
        hints.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap()).collect();
    assert_eq!(
        labels[2..8],
        ["2/2 done", "done", "done", "1/4 done", "done (the story says review)", "backlog"]
    );
}

#[test]
fn ids_keys_statuses_and_anchors_are_completed() {
    for (path, old, typed, expected) in [
        (STORY, "after Story 1.1.", "after Story §", "2.2a"),
        (STORY, "after Story 1.1.", "after Story 2.§", "2.10"),
        (STORY, "after Story 1.1.", "in Epic §", "10"),
        (STORY, "FR-2", "FR§", "FR-3"),
        (STORY, "(AC: all)", "(AC: 1, §", "2"),
        (STORY, "architecture.md#caching]", "arch§", "architecture.md"),
        (STORY, "#caching]", "#§", "4.2 Caching"),
        (TRACKER, "10-1-monthly-report: backlog", "10-§", "10-1-monthly-report"),
        (TRACKER, "10-1-monthly-report: backlog", "§", "10-1-monthly-report"),
        (TRACKER, "search: review", "search: §", "ready-for-dev"),
    ] {
        let project = project(TRACKED);
        let text = project.read(path).replace('§', "").replacen(old, typed, 1);
        project.write(path, text.replace('§', ""));
        let mut client = Client::start(&project);
        let mut params = client.document(path);
        params["position"] = Client::position(&text, text.find('§').unwrap());
        let response = client.request("textDocument/completion", params);
        let items = response.get("items").unwrap_or(&response).as_array().unwrap();
        assert!(items.iter().any(|it| it["label"] == expected), "{typed}: {response}");
    }
}

#[test]
fn drift_is_fixed_in_either_direction_by_one_word() {
    for (path, context, title, old, new) in [
        (TRACKER, "search: §done", "Set the story", "Status: review (re", "Status: done (re"),
        (STORY, "Status: §review", "Set the tracker", "search: done", "search: review"),
    ] {
        let project = with_line_ends(TRACKED, "\r\n");
        project.replace(TRACKER, "search: review", "search: done");
        let expected = [TRACKER, STORY].map(|it| project.read(it).replace(old, new));
        let mut client = Client::start(&project);
        client.open(TRACKER);
        client.run_action(path, context, title);
        assert_eq!([TRACKER, STORY].map(|it| project.read(it)), expected);
    }
}

#[test]
fn a_lost_key_is_put_back() {
    for (old, new, path, context, title) in [
        ("early\n ", "early", TRACKER, "§1-2-undo", "out of the comment"),
        ("  10-1-monthly-report: backlog\n", "", EPICS, "Story §10.1", "Add it to the tracker"),
    ] {
        let project = project(TRACKED);
        let whole = project.read(TRACKER);
        project.replace(TRACKER, old, new);
        Client::start(&project).run_action(path, context, title);
        assert_eq!(project.read(TRACKER), whole);
    }
}

#[test]
fn both_sides_follow_typing_and_new_files() {
    let project = project(TRACKED);
    let mut client = Client::start(&project);
    client.open(TRACKER);
    client.open(STORY);
    assert_eq!(client.diagnostics(TRACKER), [Value::Null; 0]);
    client.change(
        STORY,
        json!([{ "text": project.read(STORY).replace("Status: review", "Status: in-progress") }]),
    );
    client.wait_for_faults(TRACKER, &["status-drift"]);
    client.change(TRACKER, json!([{ "text": project.read(TRACKER).replace("search: review", "search: in-progress\n  3-1-new: backlog") }]));
    client.wait_for_faults(STORY, &[]);
    client.wait_for_faults(TRACKER, &["unplanned-story"]);
    client.open_with(&EPICS.replace("epics.md", "epic-3.md"), "## Story 3.1: New\n");
    client.wait_for_faults(TRACKER, &[]);
}

#[test]
fn renaming_a_heading_renumbers() {
    let (project, expected) = (project(TRACKED), project(TRACKED));
    expected.succeed(&["sprint", "renumber", "2", "4"]);
    let mut client = Client::start(&project);
    let mut params = client.at(EPICS, "\n## Epic 2: Se§arch");
    params["newName"] = json!("10");
    assert!(
        client.try_request("textDocument/rename", params.clone()).unwrap_err().contains("taken")
    );
    params["newName"] = json!("4");
    let edit = client.request("textDocument/rename", params);
    client.save_edit(&edit);
    assert_eq!(project.contents(), expected.contents());
}

#[test]
fn a_link_typed_into_a_long_epics_file_is_checked() {
    let project = project(TRACKED);
    let text =
        project.read(EPICS) + &"As in Story 1.1, FR2 holds for every member.\n\n".repeat(9000);
    let mut client = Client::start(&project);
    client.open_with(EPICS, &text);
    assert_eq!(client.diagnostics(EPICS), [Value::Null; 0]);
    client.change(EPICS, json!([{ "text": text + "[notes](./gone.md)" }]));
    client.wait_for_faults(EPICS, &["dead-link"]);
}
