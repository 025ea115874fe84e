//! Cursor, with version 1 of `hooks.json`.

use serde_json::{Value, json};

use super::{Client, ConfigFile, Content, Moment};

pub static CLIENT: Client = Client {
    name: "cursor",
    title: "Cursor",
    // `afterFileEdit` has the old text, but no answer to it reaches the model.
    events: &[
        (Moment::Start, "sessionStart"),
        (Moment::Prompt, "beforeSubmitPrompt"),
        (Moment::Edit, "postToolUse"),
        (Moment::SubagentStop, "subagentStop"),
        (Moment::Stop, "stop"),
    ],
    reply,
    awaits_consent: true,
    command: "callsheet hook --agent cursor",
    retired: &[],
    files,
    next_step: "Open this folder in Cursor, and switch the `callsheet` server on in its settings.",
};

fn reply(moment: Moment, _: &str, text: &str) -> Value {
    let field = if moment.is_stop() { "followup_message" } else { "additional_context" };
    json!({ field: text })
}

fn files() -> Vec<ConfigFile> {
    // Cursor may start a server in any folder.
    let server = json!({ "command": "callsheet", "args": ["mcp", "${workspaceFolder}"] });
    let servers = json!({ "mcpServers": { "callsheet": server } });
    let hook = json!({ "command": CLIENT.command });
    let hooks = json!({ "version": 1, "hooks": CLIENT.hooks("Write|Delete", &hook) });
    vec![
        ConfigFile { paths: &[".cursor/mcp.json"], content: Content::Json(servers) },
        ConfigFile { paths: &[".cursor/hooks.json"], content: Content::Json(hooks) },
    ]
}
