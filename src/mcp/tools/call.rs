//! What a tool is: a type whose fields are its arguments and give its schema.

use std::sync::Arc;

use anyhow::{Context, Result};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::mcp::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    ReadsOnly,
    /// It only ever adds.
    Adds,
    /// It may change or replace what is there.
    Replaces,
}

pub trait Call: DeserializeOwned + JsonSchema + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    const EFFECT: Effect;

    /// A string is returned as it is, and anything else as JSON.
    fn run(self, workspace: &Workspace) -> Result<Value>;
}

pub struct Entry {
    pub name: &'static str,
    pub describe: fn() -> Tool,
    pub run: fn(&Workspace, JsonObject) -> Result<Value>,
}

pub const fn entry<T: Call>() -> Entry {
    Entry { name: T::NAME, describe: describe::<T>, run: run::<T> }
}

fn describe<T: Call>() -> Tool {
    let hints = ToolAnnotations::new()
        .read_only(T::EFFECT == Effect::ReadsOnly)
        .destructive(T::EFFECT == Effect::Replaces)
        .open_world(false);
    let mut tool = Tool::new(T::NAME, T::DESCRIPTION, JsonObject::new())
        .with_input_schema::<T>()
        .with_annotations(hints);
    simplify(Arc::make_mut(&mut tool.input_schema));
    tool
}

/// Cursor and Gemini take one type for each argument and no `format` of ours, and OpenAI wants
/// `properties` even where there are none.
fn simplify(schema: &mut JsonObject) {
    let properties = schema.entry("properties").or_insert_with(|| JsonObject::new().into());
    properties["folder"] = serde_json::json!({
        "type": "string",
        "description": "Your working directory. Always give it when you work in a git worktree.",
    });
    let arguments = properties.as_object_mut().into_iter().flat_map(|it| it.values_mut());
    for argument in arguments.filter_map(Value::as_object_mut) {
        argument.retain(|key, value| key != "format" && !value.is_null());
        if let Some(Value::Array(types)) = argument.get("type")
            && let Some(only) = types.iter().find(|it| *it != "null").cloned()
        {
            argument["type"] = only;
        }
    }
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
