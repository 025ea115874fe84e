//! What differs between coding agents, one to a file: their configuration and their hooks' words.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

use crate::check::did_you_mean;

pub static ALL: [&Client; 6] = [
    &claude::CLIENT,
    &codex::CLIENT,
    &cursor::CLIENT,
    &gemini::CLIENT,
    &copilot::CLIENT,
    &opencode::CLIENT,
];

pub struct Client {
    pub name: &'static str,
    pub title: &'static str,
    /// Its name for each moment at which it calls the hook.
    pub events: &'static [(Moment, &'static str)],
    /// The answer that brings a text to the model.
    pub reply: fn(Moment, event: &str, text: &str) -> Value,
    /// Whether a prompt waits for the hook to say that it may go on.
    pub awaits_consent: bool,
    /// The shell command that its configuration runs.
    pub command: &'static str,
    /// What earlier releases of `setup` wrote and this one replaces: a hook's command or matcher,
    /// or the SHA-256 of a whole file.
    pub retired: &'static [&'static str],
    pub files: fn() -> Vec<ConfigFile>,
    /// What the user must still do before it runs a project's commands.
    pub next_step: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    Prompt,
    Edit,
    SubagentStop,
    Stop,
}

impl Moment {
    fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }
}

pub struct ConfigFile {
    /// From the project. The first that exists is used, and else the first is created.
    pub paths: &'static [&'static str],
    pub content: Content,
}

pub enum Content {
    /// Settings to merge into those that are there.
    Json(Value),
    /// The TOML table of MCP servers.
    TomlServers(&'static str),
    /// A file that is all ours.
    Whole(&'static str),
}

pub fn named(name: &str) -> Result<&'static Client> {
    if let Some(client) = ALL.iter().find(|it| it.name == name) {
        return Ok(client);
    }
    let names = ALL.map(|it| it.name);
    let advice = did_you_mean(name, names);
    bail!("there is no agent `{name}` among {}{advice}", names.join(", "))
}

impl Client {
    /// The agent that sent `event`. Cursor and Copilot also run the hooks in Claude Code's settings.
    pub fn or_sender(&self, event: &Value) -> &Self {
        match self.name {
            "claude" if event["cursor_version"].is_string() => &cursor::CLIENT,
            "claude" if !event["timestamp"].is_null() => &copilot::CLIENT,
            _ => self,
        }
    }

    /// Each event with its one entry. `editors` matches the tools that edit files.
    fn hooks(&self, editors: &str, entry: &Value) -> Value {
        let with_matcher = |&(moment, event): &(Moment, &str)| {
            let mut fields = Map::new();
            if moment == Moment::Edit {
                fields.insert("matcher".to_owned(), editors.into());
            }
            fields.extend(entry.as_object().cloned().unwrap_or_default());
            (event.to_owned(), json!([fields]))
        };
        self.events.iter().map(with_matcher).collect()
    }

    /// `hooks` as Claude Code lays them out, which others have followed.
    fn grouped_hooks(&self, editors: &str) -> Value {
        let hook = json!({ "type": "command", "command": self.command });
        self.hooks(editors, &json!({ "hooks": [hook] }))
    }
}

fn server() -> Value {
    json!({ "command": "callsheet", "args": ["mcp"] })
}
