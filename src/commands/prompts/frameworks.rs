//! Thinking frameworks: prompts defined in `frameworks/*.json`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Argument, Definition, Values};
use crate::commands::Call;
use crate::documents::starter;
use crate::project::Homes;
use crate::syntax::encoding::BOM;

const FOLDER: &str = "frameworks";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Framework {
    name: String,
    title: Option<String>,
    description: String,
    #[serde(default)]
    arguments: Vec<Argument>,
    role: String,
    /// `{{name}}` stands for an argument.
    task: String,
    structure: String,
    example: Option<Example>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    input: String,
    output: String,
}

/// The embedded frameworks and the project's own, which win where a name is the same.
pub fn all(call: &Call) -> Vec<Definition> {
    let mut all = BTreeMap::new();
    let mut add = |file: &str, path: &str, text: Result<String>| {
        let definition = match text.and_then(|text| parse(&text)) {
            Ok(framework) => framework.into_definition(),
            Err(error) => broken(file, format!("{path} is not a framework: {error:#}")),
        };
        all.insert(definition.name.clone(), definition);
    };
    for (file, text) in starter::files_in(FOLDER) {
        add(file, file, Ok(text.to_owned()));
    }
    for root in call.snapshot.get::<Homes>(&call.project).resource_roots.iter().rev() {
        let folder = root.join(FOLDER);
        for file in call.snapshot.listing(&folder).files().filter(|it| it.ends_with(".json")) {
            let path = folder.join(file);
            let text = call.snapshot.source(&path).map(|source| source.text.clone());
            add(file, &call.relative(&path), text.context("cannot read it"));
        }
    }
    all.into_values().collect()
}

/// It stays in the list, where its author will look for it.
fn broken(file: &str, cause: String) -> Definition {
    let name = file.trim_end_matches(".json");
    let mut definition =
        Definition::new(name, cause.clone(), Vec::new(), move |_, _| anyhow::bail!("{cause}"));
    definition.takes_any_argument = true;
    definition
}

fn parse(text: &str) -> Result<Framework> {
    let framework: Framework = serde_json::from_str(text.trim_start_matches(BOM))?;
    let name = &framework.name;
    ensure!(!name.is_empty() && !name.contains(char::is_whitespace), "`name` must be one word");
    for Argument { name, .. } in &framework.arguments {
        let placeholder = format!("{{{{{name}}}}}");
        let parts = [&framework.role, &framework.task, &framework.structure];
        ensure!(
            parts.iter().any(|it| it.contains(&placeholder)),
            "`task` never uses {placeholder}"
        );
    }
    Ok(framework)
}

fn absent(Argument { name, optional, .. }: &Argument) -> String {
    if *optional {
        String::new()
    } else {
        format!("(Take the {name} from what I have said, or ask me for it.)")
    }
}

impl Framework {
    fn into_definition(self) -> Definition {
        let (name, title, description) =
            (self.name.clone(), self.title.clone(), self.description.clone());
        // A client that passes one word for each argument must be able to pass none.
        let optional = |it: &Argument| Argument::optional(&it.name, &it.description);
        let arguments = self.arguments.iter().map(optional).collect();
        let definition =
            Definition::new(
                &name,
                description,
                arguments,
                move |_, values| Ok(self.render(values)),
            );
        Definition { title, ..definition }
    }

    /// MCP prompts have no system role, so the role opens the message.
    fn render(&self, values: &Values) -> String {
        let [role, task, structure] =
            [&self.role, &self.task, &self.structure].map(|it| self.fill(it, values));
        let mut text = format!(
            "{role}\n\n{task}\n\nUse this Markdown structure:\n\n<structure>\n{structure}\n</structure>"
        );
        if let Some(Example { input, output }) = &self.example {
            text += &format!(
                "\n\nThis example shows the form only:\n\n<example>\nInput: {input}\n\n{output}\n</example>"
            );
        }
        text
    }

    /// One pass, so that braces in the user's own text stay as they are.
    fn fill(&self, text: &str, values: &Values) -> String {
        let mut parts = text.split("{{");
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let slot = part.split_once("}}").and_then(|(name, rest)| {
                Some((self.arguments.iter().find(|it| it.name == name)?, rest))
            });
            match slot {
                Some((argument, rest)) => {
                    filled +=
                        &values.get(&argument.name).cloned().unwrap_or_else(|| absent(argument));
                    filled += rest;
                }
                None => filled.extend(["{{", part]),
            }
        }
        filled
    }
}
