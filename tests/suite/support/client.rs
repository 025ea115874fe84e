//! Starts `callsheet lsp` and exchanges messages with it.

use std::collections::HashMap;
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
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

pub struct Client<'a> {
    pub(super) project: &'a Project,
    pub server: Child,
    incoming: Receiver<Value>,
    next_id: i64,
    pub(super) versions: HashMap<String, i64>,
    pub(super) published: HashMap<String, Value>,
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
                "workspace": { "workspaceEdit": { "resourceOperations": ["rename"] } },
                "textDocument": {
                    "completion": { "completionItem": { "snippetSupport": true } },
                    "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
                    "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                    "hover": { "contentFormat": ["markdown"] },
                    "rename": { "prepareSupport": true },
                },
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
        let path =
            self.project.path(path).to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
        format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_A_PATH))
    }

    /// The path in the project that a URI names.
    pub fn path_of(&self, uri: &Value) -> String {
        let decoded = |uri: &str| percent_decode_str(uri).decode_utf8().unwrap().into_owned();
        let (path, root) = (decoded(uri.as_str().unwrap()), decoded(&self.uri("")));
        // A drive letter may come back in either case.
        match path.split_at_checked(root.len()) {
            Some((start, below)) if start.eq_ignore_ascii_case(&root) => below.to_owned(),
            _ => path,
        }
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
    pub(super) fn receive(&mut self) -> Value {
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
