//! opencode 1.19. Its hooks are plugins, and ours sends events in Claude Code's words.

use serde_json::json;

use super::{Client, ConfigFile, Content, claude};

pub static CLIENT: Client = Client {
    name: "opencode",
    title: "opencode",
    events: claude::EVENTS,
    reply: claude::reply,
    awaits_consent: false,
    command: "callsheet hook --agent opencode",
    retired: &["5ac4e87ccde45de6cb71c018cad55f8ce1eadfe0c84eade7395b3ad0780bb8dd"],
    files,
    next_step: "Start `opencode` here.",
};

fn files() -> Vec<ConfigFile> {
    let server = json!({ "type": "local", "command": ["callsheet", "mcp"] });
    // opencode writes `$schema` into a file that lacks it.
    let settings =
        json!({ "$schema": "https://opencode.ai/config.json", "mcp": { "callsheet": server } });
    let plugin = Content::Whole(include_str!("opencode.js"));
    vec![
        ConfigFile {
            paths: &["opencode.json", "opencode.jsonc"],
            content: Content::Json(settings),
        },
        ConfigFile { paths: &[".opencode/plugins/callsheet.js"], content: plugin },
    ]
}
