//! Claude Code 2.1.

use serde_json::{Value, json};

use super::{Client, ConfigFile, Content, Moment, server};

pub static CLIENT: Client = Client {
    name: "claude",
    title: "Claude Code",
    events: &[
        (Moment::Start, "SessionStart"),
        (Moment::Prompt, "UserPromptSubmit"),
        (Moment::Edit, "PostToolUse"),
        (Moment::SubagentStop, "SubagentStop"),
        (Moment::Stop, "Stop"),
    ],
    reply,
    awaits_consent: false,
    command: "callsheet hook --agent claude",
    retired: &[],
    files,
    next_step: "Start `claude` here, and approve the `callsheet` server when it asks.",
};

/// The events that other agents have taken over.
pub const EVENTS: &[(Moment, &str)] = &[
    (Moment::Start, "SessionStart"),
    (Moment::Prompt, "UserPromptSubmit"),
    (Moment::Edit, "PostToolUse"),
    (Moment::Stop, "Stop"),
];

pub fn reply(moment: Moment, event: &str, text: &str) -> Value {
    if moment.is_stop() {
        return json!({ "decision": "block", "reason": text });
    }
    json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
}

pub fn servers() -> Content {
    Content::Json(json!({ "mcpServers": { "callsheet": server() } }))
}

fn files() -> Vec<ConfigFile> {
    let settings = json!({ "hooks": CLIENT.grouped_hooks("Edit|MultiEdit|Write") });
    vec![
        ConfigFile { paths: &[".mcp.json"], content: servers() },
        ConfigFile { paths: &[".claude/settings.json"], content: Content::Json(settings) },
    ]
}
