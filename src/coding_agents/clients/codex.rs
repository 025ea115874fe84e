//! Codex CLI 0.177.

use serde_json::json;

use super::{Client, ConfigFile, Content, claude};

pub static CLIENT: Client = Client {
    name: "codex",
    title: "Codex",
    events: claude::CLIENT.events,
    reply: claude::reply,
    awaits_consent: false,
    command: "callsheet hook --agent codex",
    retired: &[],
    files,
    next_step: "Start `codex` here, trust the project, and approve the hooks with `/hooks`.",
};

fn files() -> Vec<ConfigFile> {
    let hooks = json!({ "hooks": CLIENT.grouped_hooks("apply_patch") });
    vec![
        ConfigFile { paths: &[".codex/config.toml"], content: Content::TomlServers("mcp_servers") },
        ConfigFile { paths: &[".codex/hooks.json"], content: Content::Json(hooks) },
    ]
}
