//! An agent at work, which sends the events that its real client sends.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Project;

pub const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "copilot", "cursor", "opencode"];

pub struct Agent<'a> {
    pub name: &'static str,
    project: &'a Project,
    pub temporary: tempfile::TempDir,
    /// Fields that its events carry, in place of the usual ones.
    pub fields: Value,
}

impl<'a> Agent<'a> {
    pub fn new(name: &'static str, project: &'a Project) -> Self {
        Self { name, project, temporary: tempfile::tempdir().unwrap(), fields: json!({}) }
    }

    /// Standard output and standard error of the hook, which must succeed.
    pub fn send_bytes(&self, event: &[u8]) -> [String; 2] {
        let mut command = self.project.command(&["hook", "--agent", self.name]);
        command.envs(["TMPDIR", "TMP"].map(|it| (it, self.temporary.path())));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(event).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(0));
        [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap())
    }

    /// `names` are the event's in Claude Code, Gemini CLI and Cursor. The answer is at `pointer`.
    fn send(&self, names: [&str; 3], mut event: Value, pointer: &str) -> String {
        let name = match self.name {
            "gemini" => names[1],
            "cursor" => names[2],
            _ => names[0],
        };
        event["hook_event_name"] = name.into();
        if self.name == "cursor" {
            event["conversation_id"] = "7f3c".into();
            event["workspace_roots"] = json!([self.project.root]);
        } else {
            event["session_id"] = "7f3c".into();
            event["cwd"] = json!(self.project.root);
        }
        event.as_object_mut().unwrap().extend(self.fields.as_object().unwrap().clone());
        let [answer, errors] = self.send_bytes(event.to_string().as_bytes());
        assert_eq!(errors, "");
        if name == "beforeSubmitPrompt" {
            assert_eq!(answer, "{\"continue\":true}\n");
            return String::new();
        } else if answer.is_empty() {
            return answer;
        }
        let reply: Value = serde_json::from_str(&answer).unwrap();
        reply.pointer(pointer).and_then(Value::as_str).expect(&answer).to_owned()
    }

    fn context_pointer(&self) -> &'static str {
        match self.name {
            "cursor" => "/additional_context",
            "copilot" => "/additionalContext",
            _ => "/hookSpecificOutput/additionalContext",
        }
    }

    pub fn start(&self, source: &str) -> String {
        let names = ["SessionStart", "SessionStart", "sessionStart"];
        self.send(names, json!({ "source": source }), self.context_pointer())
    }

    pub fn prompt(&self) -> String {
        let names = ["UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt"];
        self.send(names, json!({ "prompt": "Go on." }), self.context_pointer())
    }

    pub fn stop(&self, was_held: bool) -> String {
        let names = ["Stop", "AfterAgent", "stop"];
        if self.name == "cursor" {
            let event = json!({ "status": "completed", "loop_count": u8::from(was_held) });
            return self.send(names, event, "/followup_message");
        }
        self.send(names, json!({ "stop_hook_active": was_held }), "/reason")
    }

    pub fn used(&self, tool: &str, input: Value, response: Value) -> String {
        let event = json!({ "tool_name": tool, "tool_input": input, "tool_response": response });
        self.send(["PostToolUse", "AfterTool", "postToolUse"], event, self.context_pointer())
    }

    /// Replaces the first `old` in a file, and gives what the agent hears of it.
    pub fn edit(&self, name: &str, old: &str, new: &str) -> String {
        let (path, original) = (self.project.path(name), self.project.read(name));
        self.project.replace(name, old, new);
        let plain = json!({ "file_path": path, "old_string": old, "new_string": new });
        match self.name {
            "claude" => {
                self.used("Edit", plain, json!({ "filePath": path, "originalFile": original }))
            }
            "gemini" => {
                let display = json!({ "filePath": path, "originalContent": original });
                self.used("replace", plain, json!({ "returnDisplay": display }))
            }
            "codex" => {
                let line = original.lines().find(|it| it.contains(old)).unwrap();
                let hunk = format!("@@\n-{line}\n+{}", line.replacen(old, new, 1));
                let patch =
                    format!("*** Begin Patch\n*** Update File: {name}\n{hunk}\n*** End Patch\n");
                self.used("apply_patch", json!({ "command": patch }), json!("Success."))
            }
            "copilot" => self.used(
                "Edit",
                json!({ "path": path, "old_str": old, "new_str": new }),
                Value::Null,
            ),
            "cursor" => {
                let input = json!({ "file_path": path, "content": self.project.read(name) });
                self.used("Write", input, Value::Null)
            }
            _ => {
                let input = json!({ "filePath": path, "oldString": old, "newString": new });
                self.used("edit", input, Value::Null)
            }
        }
    }
}
