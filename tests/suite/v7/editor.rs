//! Tickets through the language server.

use serde_json::{Value, json};

use super::{EPICS, FARES, FARES_ENVELOPE, Ferry, LEAF, PLAN, ROUTES};
use crate::support::Client;

/// The completions where `§` stands in `typed`, which takes the place of `old`.
fn complete(
    client: &mut Client,
    path: &str,
    text: &str,
    old: &str,
    typed: &str,
) -> (String, Vec<Value>) {
    let marked = text.replacen(old, typed, 1);
    let text = marked.replace('§', "");
    client.change(path, json!([{ "text": text }]));
    let mut request = client.document(path);
    request["position"] = Client::position(&text, marked.find('§').unwrap());
    let answer = client.request("textDocument/completion", request);
    (text, answer.get("items").unwrap_or(&answer).as_array().cloned().unwrap_or_default())
}

#[test]
fn a_broken_after_is_mended_by_completion() {
    let ferry = Ferry::new(true);
    let (path, sound) = (ferry.path(FARES), ferry.read(FARES));
    let mut client = Client::start(&ferry.project);
    client.open(&path);
    let (mut text, items) = complete(&mut client, &path, &sound, "\"1.10\"", "\"1.§9\"");
    client.wait_for_faults(&path, &["unknown-prerequisite"]);

    let item = items.iter().find(|it| it["detail"] == "Timetable (built)").expect("the timetable");
    let edit = &item["textEdit"];
    let range = edit.get("range").unwrap_or(&edit["replace"]);
    let [start, end] = ["start", "end"].map(|it| Client::offset(&text, &range[it]));
    text.replace_range(start..end, edit["newText"].as_str().unwrap());
    client.change(&path, json!([{ "text": text }]));
    client.wait_for_faults(&path, &[]);
    assert_eq!(text, sound);
}

#[test]
fn an_unsaved_edit_breaks_the_files_that_wait_on_it() {
    let ferry = Ferry::new(false);
    let mut client = Client::start(&ferry.project);
    client.open(&ferry.path(FARES));
    client.open_with(&ferry.path(ROUTES), &ferry.read(ROUTES).replace("id = 10", "id = 11"));
    client.wait_for_faults(&ferry.path(FARES), &["unknown-prerequisite"]);
}

#[test]
fn references_and_keys_complete() {
    let ferry = Ferry::new(true);
    let mut client = Client::start(&ferry.project);
    for (file, old, typed, expected) in [
        (
            FARES,
            "[\"1.10\"]",
            "[§]",
            &["2", "\"2a\"", "4", "\"1.1\"", "\"1.10\"", "\"epic-routes\""][..],
        ),
        (FARES, "[\"1.10\"]", "[4, \"§", &["2.2", "2a", "2.4", "1.1", "1.10", "epic-routes"]),
        (FARES, "\"R1\"", "\"§\"", &["R1", "R2"]),
        (EPICS, "epic = 1", "epic = §", &["1", "2", "3"]),
        (EPICS, "\"epic-routes\"", "\"epic-§\"", &["epic-routes"]),
        (EPICS, "title = \"Freight\"", "§", &["title", "description", "covers", "after"]),
        (PLAN, "ticket: 10", "ticket: §", &["1", "10"]),
        (LEAF, "parent: epic-fares", "parent: §", &["epic-fares"]),
        (FARES_ENVELOPE, "after: []", "after: [§]", &["\"1.1\"", "\"1.10\"", "\"epic-routes\""]),
    ] {
        let path = ferry.path(file);
        client.open(&path);
        let (_, items) = complete(&mut client, &path, &ferry.read(file), old, typed);
        assert_eq!(items.iter().map(|it| &it["label"]).collect::<Vec<_>>(), expected, "{typed}");
        client.close(&path);
    }
}

#[test]
fn references_lead_to_their_definitions_and_back() {
    let ferry = Ferry::new(true);
    let mut client = Client::start(&ferry.project);
    for (file, context, target, words) in [
        (FARES, "\"1.§10\"", ROUTES, "Each pier shows its departures"),
        (PLAN, "ticket: §10", ROUTES, "built"),
        (FARES, "\"R§1\"", FARES_ENVELOPE, "A fare is paid once"),
        (FARES_ENVELOPE, "parent R§2", "initiative-ferry.md", "People pay"),
        (LEAF, "epic-§fares", FARES_ENVELOPE, "Fares"),
        (EPICS, "epic-§routes", "epic-routes/epic-routes.md", "1 of 2 done"),
    ] {
        let at = client.at(&ferry.path(file), context);
        let found = client.request("textDocument/definition", at.clone());
        let found = found.get(0).unwrap_or(&found);
        assert_eq!(
            client.path_of(found.get("uri").unwrap_or(&found["targetUri"])),
            ferry.path(target)
        );
        let hover = client.request("textDocument/hover", at);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(words), "{hover}");
    }
    let mut request = client.at(&ferry.path(ROUTES), "id = 1§0");
    request["context"] = json!({ "includeDeclaration": false });
    let uses = client.request("textDocument/references", request);
    let files: Vec<_> =
        uses.as_array().unwrap().iter().map(|it| client.path_of(&it["uri"])).collect();
    assert_eq!(files, [ferry.path(FARES), ferry.path(PLAN)]);
}

#[test]
fn hints_show_where_each_entry_stands() {
    let ferry = Ferry::new(false);
    let mut client = Client::start(&ferry.project);
    let mut request = client.document(&ferry.path(FARES));
    request["range"] =
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
    let hints = client.request("textDocument/inlayHint", request);
    let labels: Vec<_> = hints.as_array().unwrap().iter().map(|hint| &hint["label"]).collect();
    let expected = [
        "planned, ready to start",
        "backlog, waits on 2.1",
        "planned, ready to refine",
        "planned, open question: Who sells them?",
    ];
    assert_eq!(labels, expected);
}

#[test]
fn a_wrong_number_does_not_hide_the_completions() {
    let ferry = Ferry::new(false);
    let (path, sound) = (ferry.path(FARES), ferry.read(FARES));
    let mut client = Client::start(&ferry.project);
    client.open(&path);
    for (typed, filter) in [("[9§]", json!("9")), ("[4§]", Value::Null)] {
        let (_, items) = complete(&mut client, &path, &sound, "[1]", typed);
        assert_eq!((&items[0]["label"], &items[0]["filterText"]), (&json!("1"), &filter));
    }
}

#[test]
fn a_table_completes_as_its_header() {
    let ferry = Ferry::new(false);
    let custom = "_bmad/custom/helper.toml";
    ferry.project.write("_bmad/bmm/helper/SKILL.md", "---\nname: helper\n---\n");
    ferry.project.write("_bmad/bmm/helper/customize.toml", "[agent]\nrole = \"\"\n");
    ferry.project.write(custom, "");
    let mut client = Client::start(&ferry.project);
    for (path, key, inserted) in [
        (custom, "agent", "[agent]"),
        (&ferry.path(FARES), "entry", "[[entry]]"),
        (&ferry.path(FARES), "next_id", "next_id = "),
    ] {
        client.open(path);
        let (_, items) = complete(&mut client, path, "", "", "§");
        let item = items.iter().find(|it| it["label"] == key).expect(key);
        assert_eq!(item["textEdit"]["newText"], inserted);
    }
}
