//! The tools as a model is told of them. It reads the list in every conversation, so each tool has
//! one line, which also explains any argument whose name does not.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

use crate::commands::{Effect, Entry, Signature};

const PURPOSES: &[(&str, &str)] = &[
    ("check", "Find faults in BMad documents. min_severity: error|warning|info|hint"),
    ("fix", "Apply the safe fixes"),
    ("verify", "Check stories' claims against git, before hand-in"),
    ("fix_file_list", "Complete stories' File Lists from git"),
    ("find_references", "List what refers to a name, id (2.1, FR3) or path"),
    ("rename", "Rename a resource or file, and its references"),
    ("resolve", "Find where a name leads, or merged config"),
    ("create_doc", "Start a document from a template"),
    ("shard_doc", "Split a document by heading"),
    ("assemble_doc", "Join a folder of shards"),
    ("sprint_status", "Show progress and the next story; start with brief"),
    ("sprint_coverage", "Trace requirements to stories"),
    ("stories_of_file", "List the stories that changed a file"),
    ("sprint_sync", "Add missing stories to the tracker. from: who wins drift"),
    ("sprint_start", "Draft a story's file from the epics"),
    ("sprint_set", "Set a status in tracker and story together"),
    ("sprint_insert", "Add a story, renumbering later ones"),
    ("sprint_split", "Split a story into titled parts"),
    ("sprint_renumber", "Renumber an epic or story everywhere"),
    ("story_context", "Get all that a story needs; use instead of whole plans"),
    ("upgrade_check", "Say what a BMad upgrade breaks. new: its folder"),
    ("new", "Scaffold a kind: agent|task|skill|pack|module"),
    ("append_memlog", "Add a line to a party's memory"),
    ("generate_search_queries", "Turn a question into search phrases"),
];

pub fn tool(entry: &Entry, Signature { description, mut properties, required }: Signature) -> Tool {
    // The other formats are for people and CI.
    properties.shift_remove("format");
    properties.values_mut().filter_map(Value::as_object_mut).for_each(simplify);
    let mut schema = rmcp::model::object(json!({ "type": "object", "properties": properties }));
    if !required.is_empty() {
        schema.insert("required".to_owned(), required.into());
    }
    let hints = ToolAnnotations::new().read_only(entry.effect == Effect::ReadsOnly);
    // A tool that writes is taken for destructive unless it says otherwise.
    let hints = match entry.effect {
        Effect::ReadsOnly | Effect::Replaces => hints,
        _ => hints.destructive(false).open_world(false),
    };
    let purpose = PURPOSES.iter().find(|(name, _)| *name == entry.name);
    let purpose = purpose.map_or(description, |(_, purpose)| (*purpose).to_owned());
    Tool::new(entry.name, purpose, schema).with_annotations(hints)
}

/// Cursor and Gemini take one type for each argument, and no `format` of ours.
fn simplify(argument: &mut JsonObject) {
    argument.retain(|key, _| ["type", "items", "enum", "additionalProperties"].contains(&&**key));
    if let Some(Value::Array(types)) = argument.get("type")
        && let Some(only) = types.iter().find(|it| *it != "null").cloned()
    {
        argument["type"] = only;
    }
}
