//! Folders and open files that come and go, and the log.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Client, KEEPER, Project, example};

const LAMP: &str = ".bmad-core/tasks/inspect-lamp.md";

#[test]
fn removing_an_outer_folder_keeps_the_inner_one() {
    let (inner, outer) = ("in/.bmad-core/data/a.md", "out/.bmad-core/data/a.md");
    let project = Project::new(&[(inner, "]]"), (outer, "]]")]);
    let folder = |path| json!({ "uri": super::unencoded_uri(&project, path), "name": path });
    let mut client =
        Client::start_with(&project, json!({ "workspaceFolders": [folder(""), folder("in")] }));
    client.wait_for_faults(inner, &["unopened-markup"]);
    client.wait_for_faults(outer, &["unopened-markup"]);
    let event = json!({ "event": { "added": [], "removed": [folder("")] } });
    client.notify("workspace/didChangeWorkspaceFolders", event);
    client.wait_for_faults(outer, &[]);
    project.write(inner, "{{a");
    client.wait_for_faults(inner, &["unclosed-markup"]);
}

fn lamp_resolves(client: &mut Client) -> bool {
    let change = json!({ "changes": [{ "uri": client.uri(LAMP), "type": 2 }] });
    client.notify("workspace/didChangeWatchedFiles", change);
    client.request("textDocument/definition", client.at(KEEPER, "- §inspect-lamp.md")).is_array()
}

#[test]
fn a_deleted_file_does_not_count_for_being_open() {
    let project = example();
    let mut client = Client::start(&project);
    client.open(LAMP);
    assert!(lamp_resolves(&mut client));
    std::fs::remove_file(project.path(LAMP)).unwrap();
    assert!(!lamp_resolves(&mut client));

    let options = json!({ "initializationOptions": { "opensSavedFiles": true } });
    let mut restarted = Client::start_with(&project, options);
    restarted.open_with(LAMP, "# Unsaved");
    assert!(!lamp_resolves(&mut restarted));
    project.write(LAMP, "# Saved");
    assert!(lamp_resolves(&mut restarted));
    let symbols = restarted.request("textDocument/documentSymbol", restarted.document(LAMP));
    assert_eq!(symbols[0]["name"], "Unsaved");
}

#[test]
fn the_log_is_off_until_asked_for_and_holds_no_document() {
    let project = example();
    let log_at = |level: &str| {
        let mut command = project.command(&["lsp", "--clientProcessId=1"]);
        command.env("CALLSHEET_LOG", level).stderr(Stdio::piped());
        let mut client = Client::start_from(&project, command, json!({}));
        client.open_with(LAMP, "# A private title");
        client.request("textDocument/documentSymbol", client.document(LAMP));
        client.notify("exit", Value::Null);
        let mut log = String::new();
        client.server.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        log
    };
    assert_eq!(log_at(""), "");
    let log = log_at("trace");
    assert!(log.contains(env!("CARGO_PKG_VERSION")) && log.contains("document_symbol"), "{log}");
    assert!(!log.contains("private title"), "{log}");
}
