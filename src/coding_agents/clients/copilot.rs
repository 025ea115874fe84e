//! GitHub Copilot CLI 1.0, and Copilot in VS Code.

use serde_json::{Value, json};

use super::{Client, ConfigFile, Content, Moment, claude};

pub static CLIENT: Client = Client {
    name: "copilot",
    title: "GitHub Copilot",
    // Under these names the CLI sends the same fields as VS Code.
    events: claude::EVENTS,
    reply,
    awaits_consent: false,
    command: "callsheet hook --agent copilot",
    retired: &[],
    files,
    next_step: "Start `copilot` here or open this folder in VS Code, and trust the folder.",
};

/// The CLI reads the top of the answer, and VS Code its `hookSpecificOutput`.
fn reply(moment: Moment, event: &str, text: &str) -> Value {
    let mut reply = if moment == Moment::Stop {
        json!({ "decision": "block", "reason": text })
    } else {
        json!({ "additionalContext": text })
    };
    reply["hookSpecificOutput"] = reply.clone();
    reply["hookSpecificOutput"]["hookEventName"] = event.into();
    reply
}

fn files() -> Vec<ConfigFile> {
    let server =
        json!({ "type": "stdio", "command": "callsheet", "args": ["mcp", "${workspaceFolder}"] });
    let servers = json!({ "servers": { "callsheet": server } });
    let hook = json!({ "type": "command", "command": CLIENT.command });
    let hooks = json!({ "version": 1, "hooks": CLIENT.hooks("Edit|Write", &hook) });
    vec![
        ConfigFile { paths: &[".mcp.json", ".github/mcp.json"], content: claude::servers() },
        ConfigFile { paths: &[".vscode/mcp.json"], content: Content::Json(servers) },
        ConfigFile { paths: &[".github/hooks/callsheet.json"], content: Content::Json(hooks) },
    ]
}
