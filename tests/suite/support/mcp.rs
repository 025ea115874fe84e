//! One call of an MCP tool, in a server of its own.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use super::Project;

impl Project {
    /// The text of a tool's result, as an error if it is one.
    pub fn call_tool(&self, name: &str, arguments: Value) -> Result<String, String> {
        let mut command = self.command(&["mcp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        let mut answers = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut ask = |method: &str, params| -> Value {
            let request =
                json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params });
            writeln!(input, "{request}").unwrap();
            serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap()
        };
        let client = json!({ "name": "test", "version": "1" });
        ask(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        );
        let answer = ask("tools/call", json!({ "name": name, "arguments": arguments }));
        drop(input);
        server.wait().unwrap();
        let blocks = answer["result"]["content"].as_array().unwrap_or_else(|| panic!("{answer}"));
        let texts: Vec<_> = blocks.iter().filter_map(|block| block["text"].as_str()).collect();
        if answer["result"]["isError"] == true {
            Err(texts.join("\n"))
        } else {
            Ok(texts.join("\n"))
        }
    }

    /// Runs lines of `sh` that must succeed, in which git needs no configuration and `commit`
    /// commits everything.
    #[track_caller]
    pub fn script(&self, script: &str) -> String {
        let git = "git() { command git -c user.name=test -c user.email=test@example.com \
            -c protocol.file.allow=always \"$@\"; }; commit() { git add -A; git commit -qm Work; }";
        let mut command = self.shell(&format!("set -e; {git}; {script}"));
        command.env("GIT_CONFIG_GLOBAL", "/dev/null");
        let output = Self::output_of(command);
        assert_eq!(output.status, 0, "{script}: {output:#?}");
        output.stdout
    }
}
