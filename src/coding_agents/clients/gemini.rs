//! Gemini CLI 0.72.

use serde_json::json;

use super::{Client, ConfigFile, Content, Moment, claude, server};

pub static CLIENT: Client = Client {
    name: "gemini",
    title: "Gemini CLI",
    events: &[
        (Moment::Start, "SessionStart"),
        (Moment::Prompt, "BeforeAgent"),
        (Moment::Edit, "AfterTool"),
        (Moment::Stop, "AfterAgent"),
    ],
    reply: claude::reply,
    awaits_consent: false,
    // It refuses the prompt if a hook fails, as where Callsheet is not installed. This suits both
    // of its shells, bash and PowerShell.
    command: "callsheet hook --agent gemini; exit 0",
    retired: &["callsheet hook --agent gemini"],
    files,
    next_step: "Start `gemini` here, and trust the folder when it asks.",
};

fn files() -> Vec<ConfigFile> {
    let settings = json!({
        "mcpServers": { "callsheet": server() },
        "hooks": CLIENT.grouped_hooks("^(write_file|replace)$"),
    });
    vec![ConfigFile { paths: &[".gemini/settings.json"], content: Content::Json(settings) }]
}
