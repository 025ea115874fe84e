//! A hook event. Agents send the same few things, each under its own names.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value, json};

use super::change::{Before, Change, Replacement};
use super::patch;
use crate::project::ProjectPath;

const PATH: &[&str] = &["file_path", "filePath", "path"];
const OLD: &[&str] = &["old_string", "oldString", "old_str"];
const NEW: &[&str] = &["new_string", "newString", "new_str"];
const CONTENT: &[&str] = &["content", "contents", "file_text"];
const PATCH: &[&str] = &["command", "input", "patch", "patchText"];
const EDITS: &[&str] = &["edits", "replacements"];
const ORIGINAL: &[&str] = &["/originalFile", "/returnDisplay/originalContent"];

pub struct Event {
    pub fields: Value,
    /// Where the agent works.
    pub folder: Utf8PathBuf,
}

impl Event {
    pub fn parse(json: &str, default_folder: &Utf8Path) -> Result<Self> {
        // Windows PowerShell puts a byte-order mark before what it pipes.
        let fields: Value = serde_json::from_str(json.trim_start_matches('\u{feff}'))
            .context("the event on standard input is not JSON")?;
        let named = [&fields["cwd"], &fields["workspace_roots"][0]];
        let named = named.iter().filter_map(|it| it.as_str()).find(|it| !it.is_empty());
        let folder = ProjectPath::new(default_folder, named.unwrap_or(".")).into();
        Ok(Self { fields, folder })
    }

    pub fn name(&self) -> &str {
        text(&self.fields, &["hook_event_name"]).unwrap_or_default()
    }

    /// The same for a subagent's events as for its parent's. With no id, the folder stands in.
    pub fn conversation(&self) -> &str {
        let names = ["parent_conversation_id", "conversation_id", "session_id", "sessionId"];
        let id = text(&self.fields, &names);
        id.filter(|id| !id.is_empty()).unwrap_or(self.folder.as_str())
    }

    /// The id of the subagent that caused it; empty for the main agent.
    pub fn agent(&self) -> &str {
        text(&self.fields, &["agent_id"]).unwrap_or_default()
    }

    /// The files that a subagent has changed, if its stop names them.
    pub fn modified_files(&self) -> impl Iterator<Item = Utf8PathBuf> {
        let names = self.fields["modified_files"].as_array().into_iter().flatten();
        names.filter_map(|name| Some(ProjectPath::new(&self.folder, name.as_str()?).into()))
    }

    /// Whether the user caused this start or prompt. Agents send them in the middle of a turn too:
    /// for a subagent, for the notice of a finished task, and when they summarise their history.
    pub fn is_from_user(&self) -> bool {
        let is_start = self.name().eq_ignore_ascii_case("SessionStart");
        let is_users = |source| matches!(source, "user" | "sdk") || is_start && source != "compact";
        self.agent().is_empty() && text(&self.fields, &["source"]).is_none_or(is_users)
    }

    /// What is the same each time that several configurations run the hook for one event.
    pub fn identity(&self, changes: &[Change]) -> String {
        let written = |change: &Change| change.path.metadata().and_then(|it| it.modified()).ok();
        let times: Vec<_> = changes.iter().map(written).collect();
        let told = ["agent_id", "source", "tool_use_id", "tool_input"].map(|it| &self.fields[it]);
        format!("{} {} {times:?} {}", self.name(), self.folder, json!(told))
    }

    /// Whether a hook has kept this turn going already, or the user has ended it.
    pub fn must_not_be_held(&self) -> bool {
        self.fields["stop_hook_active"] == true
            || self.fields["loop_count"].as_u64() > Some(0)
            || self.fields["status"].as_str().is_some_and(|status| status != "completed")
    }

    /// What a tool did to files. A tool that only reads, or that failed, did nothing.
    pub fn changes(&self) -> Vec<Change> {
        let (input, response) = (&self.fields["tool_input"], &self.fields["tool_response"]);
        if !response["error"].is_null() {
            return Vec::new();
        }
        let patch = input.as_str().or_else(|| text(input, PATCH));
        if let Some(patch) = patch.filter(|it| patch::is_patch(it)) {
            return patch::changes(patch, &self.folder);
        }
        let listed = EDITS.iter().find_map(|key| input[key].as_array());
        let edits = listed.map_or(std::slice::from_ref(input), Vec::as_slice);
        let mut changes = Vec::<Change>::new();
        for edit in edits {
            let Some(path) = text(edit, PATH).or_else(|| text(input, PATH)) else { continue };
            let Some(before) = self.before(edit) else { continue };
            let path: Utf8PathBuf = ProjectPath::new(&self.folder, path).into();
            match (changes.iter_mut().find(|it| it.path == path), before) {
                (None, before) => changes.push(Change { path, moved_from: None, before }),
                (Some(Change { before: Before::Replaced(all), .. }), Before::Replaced(more)) => {
                    all.extend(more);
                }
                _ => {}
            }
        }
        changes
    }

    fn before(&self, edit: &Value) -> Option<Before> {
        let response = &self.fields["tool_response"];
        let replacement = text(edit, OLD).zip(text(edit, NEW));
        let is_edit = replacement.is_some() || text(edit, CONTENT).is_some();
        let original = ORIGINAL.iter().find_map(|at| response.pointer(at)?.as_str());
        Some(match (original, replacement) {
            _ if !is_edit && self.fields["tool_name"] != "Delete" => return None,
            _ if response["type"] == "create" => Before::Absent,
            (Some(""), _) | (None, Some(("", _))) => Before::Absent,
            (Some(original), _) => Before::Text(original.to_owned()),
            (None, Some((old, new))) => Before::Replaced(vec![Replacement::new(old, new)]),
            (None, None) => Before::Unknown,
        })
    }
}

fn text<'a>(object: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| object[name].as_str())
}
