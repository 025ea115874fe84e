//! The tools, one to a file. None leaves the project, or overwrites without `force`.

mod append_memlog;
mod assemble_doc;
mod call;
mod check;
mod create_doc;
mod find_references;
mod new;
mod places;
mod resolve;
mod search_queries;
mod shard_doc;
mod size;
mod sprint_coverage;
mod sprint_insert;
mod sprint_renumber;
mod sprint_set;
mod sprint_split;
mod sprint_start;
mod sprint_status;
mod sprint_sync;
mod stories_of_file;
mod story_context;
mod upgrade_check;

use rmcp::model::{CallToolResult, ContentBlock, ErrorData, JsonObject, Tool};
use serde_json::Value;

use self::call::{Entry, entry};
use super::workspace::Workspace;
use crate::check::did_you_mean;
use crate::method::create_doc::NeedsValues;
use crate::write::WouldOverwrite;

static ALL: &[Entry] = &[
    entry::<check::Check>(),
    entry::<find_references::FindReferences>(),
    entry::<resolve::Resolve>(),
    entry::<create_doc::CreateDoc>(),
    entry::<shard_doc::ShardDoc>(),
    entry::<assemble_doc::AssembleDoc>(),
    entry::<sprint_status::SprintStatus>(),
    entry::<sprint_coverage::SprintCoverage>(),
    entry::<stories_of_file::StoriesOfFile>(),
    entry::<sprint_sync::SprintSync>(),
    entry::<sprint_start::SprintStart>(),
    entry::<sprint_set::SprintSet>(),
    entry::<sprint_insert::SprintInsert>(),
    entry::<sprint_split::SprintSplit>(),
    entry::<sprint_renumber::SprintRenumber>(),
    entry::<story_context::StoryContext>(),
    entry::<upgrade_check::UpgradeCheck>(),
    entry::<new::New>(),
    entry::<append_memlog::AppendMemlog>(),
    entry::<search_queries::GenerateSearchQueries>(),
];

pub fn list() -> Vec<Tool> {
    ALL.iter().map(|entry| (entry.describe)()).collect()
}

/// A failure is a result, which the model sees and can act on. Only an unknown tool is an error.
pub fn call(
    workspace: &Workspace,
    name: &str,
    mut arguments: JsonObject,
) -> Result<CallToolResult, ErrorData> {
    let Some(entry) = ALL.iter().find(|entry| entry.name == name) else {
        let advice = did_you_mean(name, ALL.iter().map(|entry| entry.name));
        return Err(ErrorData::invalid_params(format!("there is no tool `{name}`{advice}"), None));
    };
    tracing::debug!(name, "calling a tool");
    let mut notices = Vec::new();
    let run = || {
        let elsewhere = match arguments.remove("folder") {
            Some(Value::String(folder)) => Some(workspace.in_folder(&folder)?),
            Some(Value::Null) | None => None,
            Some(_) => anyhow::bail!("bad argument `folder`: it must be a path"),
        };
        let workspace = elsewhere.as_ref().unwrap_or(workspace);
        let answer = (entry.run)(workspace, arguments);
        notices = crate::write::pending(&workspace.project);
        answer
    };
    let mut result = match run() {
        Ok(Value::String(text)) => {
            CallToolResult::success(vec![ContentBlock::text(size::shortened(&text))])
        }
        Ok(object @ Value::Object(_)) => CallToolResult::structured(object),
        Ok(other) => CallToolResult::success(vec![ContentBlock::text(other.to_string())]),
        Err(error) => {
            tracing::info!(name, "refused: {error:#}");
            let advice = if error.is::<WouldOverwrite>() {
                "; ask the user before you allow it with `force`"
            } else if error.is::<NeedsValues>() {
                " (here `--set` is `values`, and `-o` is `output`)"
            } else {
                ""
            };
            CallToolResult::error(vec![ContentBlock::text(format!("{error:#}{advice}"))])
        }
    };
    result.content.extend(notices.iter().map(ContentBlock::text));
    Ok(result)
}
