//! The tools. Each is a type whose fields are its arguments and give its schema.

mod reading;
mod writing;

use anyhow::{Context, Result};
use rmcp::model::{CallToolResult, ContentBlock, ErrorData, JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::workspace::Workspace;
use crate::actions::WouldOverwrite;
use crate::bmad::common::create_doc::NeedsValues;
use crate::check::did_you_mean;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    ReadsOnly,
    /// It only ever adds.
    Adds,
    /// It may change or replace what is there.
    Replaces,
}

trait Call: DeserializeOwned + JsonSchema + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;

    /// A string is returned as it is, and anything else as JSON.
    fn run(self, workspace: &Workspace) -> Result<Value>;
}

struct Entry {
    name: &'static str,
    describe: fn() -> Tool,
    run: fn(&Workspace, JsonObject) -> Result<Value>,
}

static ALL: [Entry; 10] = [
    entry::<reading::Check>(),
    entry::<reading::FindReferences>(),
    entry::<reading::Resolve>(),
    entry::<writing::CreateDoc>(),
    entry::<writing::ShardDoc>(),
    entry::<writing::AssembleDoc>(),
    entry::<reading::SprintStatus>(),
    entry::<writing::SprintSync>(),
    entry::<writing::AppendMemlog>(),
    entry::<reading::GenerateSearchQueries>(),
];

const fn entry<T: Call>() -> Entry {
    Entry { name: T::NAME, describe: describe::<T>, run: run::<T> }
}

fn describe<T: Call>() -> Tool {
    let hints = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::ReadsOnly)
        .destructive(T::EFFECT == Effect::Replaces)
        .open_world(false);
    Tool::new(T::NAME, T::DESCRIPTION, JsonObject::new())
        .with_input_schema::<T>()
        .with_annotations(hints)
}

fn run<T: Call>(workspace: &Workspace, arguments: JsonObject) -> Result<Value> {
    let parse = |arguments: &JsonObject| serde_json::from_value::<T>(arguments.clone().into());
    let call = parse(&arguments).with_context(|| {
        // serde does not say which value has the wrong type, so each is tried alone.
        let is_wrong = |(key, value): &(&String, &Value)| {
            let alone = parse(&JsonObject::from_iter([((*key).clone(), (*value).clone())]));
            alone.is_err_and(|error| !error.to_string().starts_with("missing field"))
        };
        let wrong = arguments.iter().find(is_wrong);
        wrong.map_or("bad arguments".to_owned(), |(key, _)| format!("bad argument `{key}`"))
    })?;
    call.run(workspace)
}

pub fn list() -> Vec<Tool> {
    ALL.iter().map(|entry| (entry.describe)()).collect()
}

/// A failure is a result, which the model sees and can act on. Only an unknown tool is an error.
pub fn call(
    workspace: &Workspace,
    name: &str,
    arguments: JsonObject,
) -> Result<CallToolResult, ErrorData> {
    let Some(entry) = ALL.iter().find(|entry| entry.name == name) else {
        let advice = did_you_mean(name, ALL.iter().map(|entry| entry.name));
        return Err(ErrorData::invalid_params(format!("there is no tool `{name}`{advice}"), None));
    };
    Ok(match (entry.run)(workspace, arguments) {
        Ok(Value::String(text)) => CallToolResult::success(vec![ContentBlock::text(text)]),
        Ok(object @ Value::Object(_)) => CallToolResult::structured(object),
        Ok(other) => CallToolResult::success(vec![ContentBlock::text(other.to_string())]),
        Err(error) => {
            let advice = match error.is::<WouldOverwrite>() {
                true => "; ask the user before you overwrite with `force`",
                false if error.is::<NeedsValues>() => {
                    " (here `--set` is `values`, and `-o` is `output`)"
                }
                false => "",
            };
            CallToolResult::error(vec![ContentBlock::text(format!("{error:#}{advice}"))])
        }
    })
}
