//! The prompts, in the protocol's terms.

use anyhow::Result;
use rmcp::model::{GetPromptResult, JsonObject, Prompt, PromptArgument, PromptMessage, Role};

use crate::commands::Call;
use crate::commands::prompts::{self, Argument, Definition};

pub fn list(call: &Call) -> Vec<Prompt> {
    let argument = |Argument { name, description, optional }| {
        PromptArgument::new(name).with_description(description).with_required(!optional)
    };
    let describe = |definition: Definition| {
        let arguments = definition.arguments.into_iter().map(argument).collect();
        let mut prompt =
            Prompt::new(definition.name, Some(definition.description), Some(arguments));
        prompt.title = definition.title;
        prompt
    };
    prompts::all(call).into_iter().map(describe).collect()
}

pub fn get(call: &Call, name: &str, arguments: JsonObject) -> Result<GetPromptResult> {
    let (description, text) = prompts::render(call, name, arguments)?;
    let messages = vec![PromptMessage::new_text(Role::User, text)];
    Ok(GetPromptResult::new(messages).with_description(description))
}
