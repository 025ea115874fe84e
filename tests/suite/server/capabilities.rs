//! The server uses only what the client has declared.

use serde_json::{Value, json};

use crate::support::{Client, KEEPER, example};

const TASK: &str = "- §inspect-lamp.md";

#[test]
fn a_client_that_declares_nothing_gets_the_plain_forms() {
    let project = example();
    let mut client = Client::start_with(&project, json!({ "capabilities": {} }));
    assert_eq!(client.capabilities["renameProvider"], true);
    assert_eq!(client.capabilities["codeActionProvider"], true);

    let hover = client.request("textDocument/hover", client.at(KEEPER, TASK))["contents"].take();
    assert_eq!(hover["kind"], "plaintext");
    assert!(hover["value"].as_str().unwrap().starts_with("inspect-lamp task"), "{hover}");

    let symbols = client.request("textDocument/documentSymbol", client.document(KEEPER));
    let is_plain = |it: &Value| it["location"].is_object() && it["kind"].as_i64() <= Some(18);
    assert!(
        symbols[1].is_object() && symbols.as_array().unwrap().iter().all(is_plain),
        "{symbols}"
    );

    let mut rename = client.at(KEEPER, TASK);
    rename["newName"] = json!("trim-wick");
    assert!(
        client.try_request("textDocument/rename", rename).unwrap_err().contains("moves a file")
    );

    let fix = client.code_actions(KEEPER, "write-§lgo").swap_remove(0);
    assert_eq!(fix["command"], "callsheet.applyAction");
    client.request("workspace/executeCommand", fix);
    assert!(!project.read(KEEPER).contains("write-lgo"));

    let create = json!({ "command": "callsheet.createDoc", "arguments": [{ "template": "log" }] });
    client.request("workspace/executeCommand", create);
    client.wait_for("window/showMessage", |it| it["message"] == "Wrote docs/log.md");
    client.request("shutdown", Value::Null);
    assert!(client.received.iter().all(|it| it["id"].is_null()), "{:?}", client.received);
}

#[test]
fn a_client_that_can_watch_files_is_asked_to() {
    let project = example();
    let workspace = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
    let mut client =
        Client::start_with(&project, json!({ "capabilities": { "workspace": workspace } }));
    let asked = client.wait_for("client/registerCapability", |_| true)["registrations"][0].take();
    assert_eq!(asked["method"], "workspace/didChangeWatchedFiles");
    assert_eq!(
        asked["registerOptions"]["watchers"][1],
        json!({ "globPattern": "**/*", "kind": 5 })
    );
}
