//! What a user does in the editor: documents, diagnostics and code actions.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};

use super::Client;

impl Client<'_> {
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
