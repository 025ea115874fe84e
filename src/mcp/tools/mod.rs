//! The commands as tools. None leaves the project, or overwrites without `force`.

mod listing;
mod size;

use anyhow::{Result, ensure};
use rmcp::model::{CallToolResult, ContentBlock, ErrorData, JsonObject, Tool};
use serde_json::Value;

use self::size::Paging::{self, Findings, List, Text, Whole};
use super::workspace::{self, NO_PROJECT};
use crate::check::did_you_mean;
use crate::commands::{self as all, Call, Entry, Signature, entry, sprint, take};
use crate::method::create_doc::NeedsValues;
use crate::project::checkouts;
use crate::write::{self, WouldOverwrite};

const SEARCH: &str = "generate_search_queries";

static ALL: &[(Entry, Paging)] = &[
    (entry::<all::check::Check>("check"), Findings),
    (entry::<all::check::Fix>("fix"), Whole),
    (entry::<all::verify::Verify>("verify"), Whole),
    (entry::<all::verify::FixFileList>("fix_file_list"), Whole),
    (entry::<all::find_references::FindReferences>("find_references"), List("references")),
    (entry::<all::rename::Rename>("rename"), Whole),
    (entry::<all::resolve::Resolve>("resolve"), Whole),
    (entry::<all::create_doc::CreateDoc>("create_doc"), Whole),
    (entry::<all::shard::Shard>("shard_doc"), Whole),
    (entry::<all::shard::Assemble>("assemble_doc"), Text),
    (entry::<all::sprint_status::SprintStatus>("sprint_status"), Whole),
    (entry::<all::coverage::Coverage>("sprint_coverage"), List("requirements")),
    (entry::<all::stories_of_file::StoriesOfFile>("stories_of_file"), List("stories")),
    (entry::<sprint::Sync>("sprint_sync"), Whole),
    (entry::<sprint::Start>("sprint_start"), Whole),
    (entry::<sprint::Set>("sprint_set"), Whole),
    (entry::<sprint::Insert>("sprint_insert"), Whole),
    (entry::<sprint::Split>("sprint_split"), Whole),
    (entry::<sprint::Renumber>("sprint_renumber"), Whole),
    (entry::<all::story_context::StoryContext>("story_context"), Whole),
    (entry::<all::upgrade_check::UpgradeCheck>("upgrade_check"), List("items")),
    (entry::<all::new::New>("new"), Whole),
    (entry::<all::memlog::AppendMemlog>("append_memlog"), Whole),
    (entry::<all::search_queries::SearchQueries>(SEARCH), Whole),
];

fn signature(entry: &Entry, paging: Paging) -> Signature {
    let mut signature = (entry.signature)();
    if paging != Whole {
        let advice = "To read on after an answer that was cut short: its `next_offset`, or else how many items to skip.";
        signature.add("offset", "integer", advice);
    }
    let advice = "Your working directory. Always give it when you work in a git worktree.";
    signature.add("folder", "string", advice);
    signature
}

pub fn list() -> Vec<Tool> {
    ALL.iter().map(|(entry, paging)| listing::tool(entry, signature(entry, *paging))).collect()
}

/// A failure is a result, which the model sees and can act on. Only an unknown tool is an error.
pub fn call(
    call: &mut Call,
    name: &str,
    arguments: JsonObject,
) -> Result<CallToolResult, ErrorData> {
    let Some((entry, paging)) = ALL.iter().find(|(entry, _)| entry.name == name) else {
        let advice = did_you_mean(name, ALL.iter().map(|(entry, _)| entry.name));
        return Err(ErrorData::invalid_params(format!("there is no tool `{name}`{advice}"), None));
    };
    tracing::debug!(name, "calling a tool");
    let mut result = match run(call, entry, *paging, arguments) {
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
    write::pending(&call.project).into_iter().for_each(|notice| call.note(notice));
    result.content.extend(call.take_notices().into_iter().map(ContentBlock::text));
    Ok(result)
}

fn run(call: &mut Call, entry: &Entry, paging: Paging, mut arguments: JsonObject) -> Result<Value> {
    signature(entry, paging).ensure_known(&arguments)?;
    let offset = if paging == Whole { None } else { take(&mut arguments, "offset")? };
    let folder: Option<String> = take(&mut arguments, "folder")?;
    ensure!(
        entry.name == SEARCH || !call.project.ends_with(NO_PROJECT),
        "the server was not started in a project; start it as `callsheet mcp DIR`"
    );
    folder.iter().try_for_each(|folder| workspace::move_to(call, folder))?;
    if paging == Findings && arguments.get("min_severity").is_none_or(Value::is_null) {
        arguments.insert("min_severity".to_owned(), "info".into());
    }
    let answer = (entry.run)(arguments, call)?;
    let Some(written) = answer.written else {
        return paging.page(answer.json, offset.unwrap_or(0));
    };
    let Some(receipt) = written.receipt else { return Ok(answer.json) };
    if folder.is_none() && checkouts::around(&call.project).len() > 1 {
        let warning = "This repository has other worktrees. If you work in one, this went to the \
            wrong checkout: undo it there, and give your worktree as `folder`.";
        call.note(warning.to_owned());
    }
    Ok(format!("{}\n{receipt}", written.outcome.message).into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_list_leaves_a_model_room() {
        let bytes = serde_json::to_string(&super::list()).unwrap().len();
        assert!(bytes < 8_700, "the tools take {bytes} bytes");
    }

    #[test]
    fn the_manual_lists_the_tools() {
        let row = |(entry, paging): &(super::Entry, _)| {
            let mut signature = super::signature(entry, *paging);
            signature.properties.shift_remove("folder");
            signature.row(entry.name)
        };
        let rows: String = super::ALL.iter().map(row).collect();
        crate::testing::assert_table("docs/mcp.md", "| Tool | Arguments | Purpose |", &rows);
    }
}
