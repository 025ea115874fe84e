//! Whatever a client sends, the server answers the next request.

use serde_json::{Value, json};

use crate::support::{Client, KEEPER, Project, example};

const GUIDE: &str = ".bmad-core/guide.md";

#[track_caller]
fn assert_alive(client: &mut Client) {
    let found = client.request("textDocument/definition", client.at(KEEPER, "- §inspect-lamp.md"));
    assert_eq!(found.as_array().map(Vec::len), Some(1));
}

#[test]
fn bad_frames_are_answered_with_their_cause() {
    let project = example();
    let mut client = Client::start(&project);
    for (body, id, cause) in [
        ("{not json", Value::Null, "invalid JSON"),
        ("", Value::Null, "invalid JSON"),
        ("[1, 2]", Value::Null, "needs a method"),
        (r#"{"id": 900}"#, json!(900), "needs a method"),
        (r#"{"id": 1.5, "method": "x"}"#, Value::Null, "an id must be"),
        (r#"{"id": 901, "method": "no/such"}"#, json!(901), "not found"),
        (r#"{"id": 902, "method": "textDocument/hover", "params": 7}"#, json!(902), "invalid type"),
    ] {
        client.send_body(body);
        let response = client.response(id);
        assert!(
            response["error"]["message"].as_str().unwrap().contains(cause),
            "{body}: {response}"
        );
        assert_alive(&mut client);
    }
    for bytes in [
        &b"Content-Length: many\r\n\r\n{}"[..],
        b"Content-Length: 3\r\n\r\n{\"cut\": 1}",
        b"noise\xFF\r\n\r\n",
    ] {
        client.send_bytes(bytes);
        assert_alive(&mut client);
    }
    client.send_body(r#"{"jsonrpc": "2.0", "id": "never asked", "result": 1}"#);
    client.send_body(r#"{"jsonrpc": "2.0", "id": null, "error": "odd"}"#);
    assert_alive(&mut client);
}

#[test]
fn a_lower_case_header_is_read_and_an_oversized_message_refused() {
    let project = example();
    let mut client = Client::start(&project);
    let body =
        r#"{"jsonrpc":"2.0","id":"a","method":"workspace/symbol","params":{"query":"keeper"}}"#;
    client.send_bytes(
        format!("content-length: {}\r\ncontent-type: x\r\n\r\n{body}", body.len()).as_bytes(),
    );
    assert_eq!(client.response(json!("a"))["result"][0]["name"], "keeper");
    client.send_body(&" ".repeat((64 << 20) + 1));
    assert!(client.response(Value::Null)["error"]["message"].as_str().unwrap().contains("64 MiB"));
    assert_alive(&mut client);
}

#[test]
fn a_lone_surrogate_keeps_its_place() {
    let project = example();
    let mut client = Client::start(&project);
    let document =
        json!({ "uri": client.uri(GUIDE), "languageId": "", "version": 1, "text": "LONE ]]" });
    let open = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": { "textDocument": document } });
    client.send_body(&open.to_string().replace("LONE", r"\ud83d"));
    client.wait_until(|all| {
        all.get(GUIDE).is_some_and(|it| it["diagnostics"][0]["range"]["start"]["character"] == 2)
    });
}

#[test]
fn an_unencoded_uri_is_understood_and_echoed() {
    let name = ".bmad-core/my [1] é 100%.md";
    let project = example();
    let mut client = Client::start(&project);
    let raw = super::unencoded_uri(&project, name);
    for uri in ["untitled:Untitled-1", "git:/a.md?ref", "not a uri", &raw] {
        client.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": uri, "languageId": "", "version": 1, "text": "]]" } }),
        );
    }
    client.wait_until(|all| all.get(name).is_some_and(|it| it["uri"] == raw));
    assert_alive(&mut client);
}

#[test]
fn ranges_out_of_bounds_are_clamped() {
    let project = example();
    let mut client = Client::start(&project);
    let at = |line: i64, character: i64| json!({ "line": line, "character": character });
    client.change("never/opened.md", json!([{ "text": "x" }]));
    client.open_with(GUIDE, "a\n🧭");
    client.change(
        GUIDE,
        json!([{ "range": { "start": at(0, 99), "end": at(0, 999) }, "text": " {{x" }]),
    );
    client.wait_for_faults(GUIDE, &["unclosed-markup"]);
    client.change(
        GUIDE,
        json!([{ "range": { "start": at(1 << 40, 0), "end": at(1, 1) }, "text": "}}" }]),
    );
    client.wait_for_faults(GUIDE, &[]);
    client.change(
        GUIDE,
        json!([{ "range": { "start": at(-1, -1), "end": at(0, 0) }, "text": "]]" }]),
    );
    client.wait_for_faults(GUIDE, &["unopened-markup"]);
    let far = json!({ "textDocument": { "uri": client.uri(GUIDE) }, "position": at(99, 99) });
    assert!(client.try_request("textDocument/completion", far).is_ok());
}

#[test]
fn a_request_sees_every_edit_before_it_in_order() {
    let project = Project::new(&[(GUIDE, "# ")]);
    let mut client = Client::start(&project);
    client.open(GUIDE);
    let mut title = String::new();
    for number in 0..1000 {
        let end = json!({ "line": 0, "character": 2 + title.len() });
        client.change(
            GUIDE,
            json!([{ "range": { "start": end, "end": end }, "text": number.to_string() }]),
        );
        title += &number.to_string();
    }
    assert_eq!(
        client.request("textDocument/documentSymbol", client.document(GUIDE))[0]["name"],
        title
    );
}

#[test]
fn cancelled_requests_are_all_answered() {
    let project = example();
    let mut client = Client::start(&project);
    for _ in 0..50 {
        let id = client.ask("workspace/symbol", json!({ "query": "" }));
        client.notify("$/cancelRequest", json!({ "id": id }));
        let response = client.response(id.into());
        assert!(response["error"]["code"] == -32800 || response["result"].is_array(), "{response}");
    }
    assert_alive(&mut client);
}

#[test]
fn a_client_that_never_answers_holds_nothing_up() {
    let project = example();
    let mut client = Client::start(&project);
    client.answers_requests = false;
    client.run_action(KEEPER, "write-§lgo", "Create");
    client.wait_for("window/showDocument", |_| true);
    assert_alive(&mut client);
    drop(client.server.stdin.take());
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn the_exit_status_tells_whether_shutdown_came_first() {
    let project = example();
    for (shutdown, status) in [(Some(json!({})), 0), (Some(Value::Null), 0), (None, 1)] {
        let mut client = Client::start(&project);
        if let Some(params) = shutdown {
            assert_eq!(client.request("shutdown", params), Value::Null);
        }
        client.notify("exit", Value::Null);
        assert_eq!(client.server.wait().unwrap().code(), Some(status));
    }
}
