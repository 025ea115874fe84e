//! A small editor that talks to `callsheet lsp`.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

use super::Project;

/// Only ends a test that would hang.
const PATIENCE: Duration = Duration::from_secs(60);
const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub struct Client<'a> {
    project: &'a Project,
    pub server: Child,
    incoming: Receiver<Value>,
    next_id: i64,
    versions: HashMap<String, i64>,
    published: HashMap<String, Value>,
    /// Every request and notification that the server has sent.
    pub received: Vec<Value>,
    pub capabilities: Value,
    pub answers_requests: bool,
}

impl<'a> Client<'a> {
    pub fn start(project: &'a Project) -> Self {
        Self::start_with(project, json!({}))
    }

    /// `overrides` replaces top-level fields of the `initialize` request.
    pub fn start_with(project: &'a Project, overrides: Value) -> Self {
        Self::start_from(project, project.command(&["lsp", "--stdio"]), overrides)
    }

    pub fn start_from(project: &'a Project, command: Command, overrides: Value) -> Self {
        let mut client = Self::spawn(project, command);
        let mut params = json!({
            "rootUri": client.uri(""),
            "capabilities": {
                "window": { "workDoneProgress": true, "showDocument": { "support": true } },
                "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } },
            },
        });
        params.as_object_mut().unwrap().extend(overrides.as_object().unwrap().clone());
        client.capabilities = client.request("initialize", params)["capabilities"].take();
        client.notify("initialized", json!({}));
        client
    }

    fn spawn(project: &'a Project, mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = channel();
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        Self {
            project,
            server,
            incoming,
            next_id: 0,
            versions: HashMap::new(),
            published: HashMap::new(),
            received: Vec::new(),
            capabilities: Value::Null,
            answers_requests: true,
        }
    }

    pub fn uri(&self, path: &str) -> String {
        format!(
            "file://{}",
            utf8_percent_encode(self.project.path(path).to_str().unwrap(), NOT_IN_A_PATH)
        )
    }

    /// The path in the project that a URI names.
    pub fn path_of(&self, uri: &Value) -> String {
        let decoded = percent_decode_str(uri.as_str().unwrap()).decode_utf8().unwrap();
        let root = format!("file://{}/", self.project.root.display());
        decoded.strip_prefix(&root).unwrap_or(&decoded).to_owned()
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send_body(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_body(
            &json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        );
    }

    /// Sends a request and gives its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.next_id += 1;
        self.send_body(
            &json!({ "jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params })
                .to_string(),
        );
        self.next_id
    }

    #[track_caller]
    pub fn response(&mut self, id: Value) -> Value {
        loop {
            let message = self.receive();
            if message["method"].is_null() && message["id"] == id {
                return message;
            }
        }
    }

    /// The result of a request, or its error's message.
    #[track_caller]
    pub fn try_request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        let id = self.ask(method, params);
        let mut response = self.response(id.into());
        match response["error"]["message"].as_str() {
            Some(message) => Err(message.to_owned()),
            None => Ok(response["result"].take()),
        }
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.try_request(method, params).unwrap()
    }

    #[track_caller]
    fn receive(&mut self) -> Value {
        let Ok(message) = self.incoming.recv_timeout(PATIENCE) else {
            panic!("the server fell silent; it last published {:#?}", self.published);
        };
        if message["method"] == "textDocument/publishDiagnostics" {
            self.published
                .insert(self.path_of(&message["params"]["uri"]), message["params"].clone());
        } else if message["method"].is_string() {
            self.received.push(message.clone());
            if !message["id"].is_null() && self.answers_requests {
                let result = (message["method"] == "window/showDocument")
                    .then(|| json!({ "success": true }));
                self.send_body(
                    &json!({ "jsonrpc": "2.0", "id": message["id"], "result": result }).to_string(),
                );
            }
        }
        message
    }

    /// The parameters of the first `method` from the server that `wanted` accepts.
    #[track_caller]
    pub fn wait_for(&mut self, method: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(message) =
                self.received.iter().find(|it| it["method"] == method && wanted(&it["params"]))
            {
                return message["params"].clone();
            }
            self.receive();
        }
    }

    pub fn open(&mut self, path: &str) {
        self.open_with(path, &self.project.read(path));
    }

    pub fn open_with(&mut self, path: &str, text: &str) {
        let version = self.next_version(path);
        let document = json!({ "uri": self.uri(path), "languageId": "plaintext", "version": version, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, path: &str, changes: Value) {
        let document = json!({ "uri": self.uri(path), "version": self.next_version(path) });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": changes }),
        );
    }

    pub fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", self.document(path));
    }

    fn next_version(&mut self, path: &str) -> i64 {
        *self.versions.entry(path.to_owned()).and_modify(|version| *version += 1).or_insert(1)
    }

    /// The diagnostics for the latest text of an open document.
    #[track_caller]
    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        while self.published.get(path).is_none_or(|last| last["version"] != self.versions[path]) {
            self.receive();
        }
        self.published[path]["diagnostics"].as_array().unwrap().clone()
    }

    /// Waits until the diagnostics of all files, by path, are as `wanted` says.
    #[track_caller]
    pub fn wait_until(&mut self, wanted: impl Fn(&HashMap<String, Value>) -> bool) {
        while !wanted(&self.published) {
            self.receive();
        }
    }

    /// Waits until a file's errors and warnings have exactly these rules.
    #[track_caller]
    pub fn wait_for_faults(&mut self, path: &str, rules: &[&str]) {
        self.wait_until(|published| {
            let all = published.get(path).and_then(|it| it["diagnostics"].as_array());
            all.is_some_and(|all| {
                all.iter()
                    .filter(|it| it["severity"].as_i64() < Some(3))
                    .map(|it| &it["code"])
                    .eq(rules)
            })
        });
    }

    pub fn document(&self, path: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(path) } })
    }

    /// Parameters for the place that `§` marks in `context`, which is text of the saved file.
    #[track_caller]
    pub fn at(&self, path: &str, context: &str) -> Value {
        let text = self.project.read(path);
        let start = text
            .find(&context.replace('§', ""))
            .unwrap_or_else(|| panic!("{path} has no {context:?}"));
        let position = Self::position(&text, start + context.find('§').unwrap_or(0));
        json!({ "textDocument": { "uri": self.uri(path) }, "position": position })
    }

    pub fn position(text: &str, offset: usize) -> Value {
        let line = text[..offset].rsplit('\n').next().unwrap();
        json!({ "line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count() })
    }

    pub fn offset(text: &str, position: &Value) -> usize {
        let [line, mut column] = ["line", "character"].map(|key| position[key].as_i64().unwrap());
        let start: usize = text.split_inclusive('\n').take(line as usize).map(str::len).sum();
        let before = text[start..].chars().take_while(|character| {
            column -= character.len_utf16() as i64;
            column >= 0
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }

    #[track_caller]
    pub fn code_actions(&mut self, path: &str, context: &str) -> Vec<Value> {
        let at = self.at(path, context);
        let range = json!({ "start": at["position"], "end": at["position"] });
        let params = json!({ "textDocument": at["textDocument"], "range": range, "context": { "diagnostics": [] } });
        self.request("textDocument/codeAction", params).as_array().cloned().unwrap_or_default()
    }

    /// Runs the code action whose title holds `title`, and saves its edits.
    #[track_caller]
    pub fn run_action(&mut self, path: &str, context: &str, title: &str) {
        let actions = self.code_actions(path, context);
        let action = actions.iter().find(|it| it["title"].as_str().unwrap().contains(title));
        let action = action.unwrap_or_else(|| panic!("no action {title:?} in {actions:#?}"));
        self.save_edit(&action["edit"]);
        if action["command"].is_object() {
            self.request("workspace/executeCommand", action["command"].clone());
        }
    }

    /// Applies a workspace edit to the disk, and tells the server.
    pub fn save_edit(&mut self, edit: &Value) {
        let mut touched = Vec::new();
        let plain = edit["changes"].as_object().into_iter().flatten();
        let plain =
            plain.map(|(uri, edits)| json!({ "textDocument": { "uri": uri }, "edits": edits }));
        for change in plain.chain(edit["documentChanges"].as_array().into_iter().flatten().cloned())
        {
            if change["kind"] == "rename" {
                let [from, to] =
                    ["oldUri", "newUri"].map(|key| self.project.path(&self.path_of(&change[key])));
                fs::create_dir_all(to.parent().unwrap()).unwrap();
                fs::rename(from, to).unwrap();
                touched.extend([change["oldUri"].clone(), change["newUri"].clone()]);
                continue;
            }
            let path = self.path_of(&change["textDocument"]["uri"]);
            let mut text = self.project.read(&path);
            let mut edits: Vec<_> = (change["edits"].as_array().unwrap().iter())
                .map(|edit| {
                    (
                        ["start", "end"].map(|end| Self::offset(&text, &edit["range"][end])),
                        &edit["newText"],
                    )
                })
                .collect();
            edits.sort_by_key(|(range, _)| *range);
            for ([start, end], new_text) in edits.into_iter().rev() {
                text.replace_range(start..end, new_text.as_str().unwrap());
            }
            self.project.write(&path, &text);
            if self.versions.contains_key(&path) {
                self.change(&path, json!([{ "text": text }]));
            }
            touched.push(change["textDocument"]["uri"].clone());
        }
        let changes: Vec<_> = touched.iter().map(|uri| json!({ "uri": uri, "type": 2 })).collect();
        self.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(output: &mut BufReader<impl Read>) -> Option<Value> {
    let mut length = 0;
    for line in output.by_ref().lines() {
        match line.ok()?.strip_prefix("Content-Length: ") {
            Some(digits) => length = digits.parse().ok()?,
            None => break,
        }
    }
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
