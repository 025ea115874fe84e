//! Prompts: guided procedures, thinking frameworks, and each agent, task and skill.

mod frameworks;
mod guided;
mod message;
mod party;
mod project;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Arguments, Call};
use crate::check::did_you_mean;

/// The arguments that are one word by nature.
const NAMES: [&str; 2] = ["template", "party"];
/// Claude Code splits what follows a prompt's name at its spaces, and drops what is left over.
const CUT_SHORT: &str = "\n\nMy client may have passed on only the first word of what I typed. \
    If the word does not stand on its own, use my whole message, or ask me.";

/// The arguments that were given and are not blank.
type Values = BTreeMap<String, String>;
type Render = Box<dyn Fn(&Call, &Values) -> Result<String>>;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub name: String,
    pub description: String,
    #[serde(default)]
    pub optional: bool,
}

impl Argument {
    fn optional(name: &str, description: &str) -> Self {
        Self { name: name.to_owned(), description: description.to_owned(), optional: true }
    }
}

pub struct Definition {
    pub name: String,
    pub title: Option<String>,
    pub description: String,
    pub arguments: Vec<Argument>,
    /// Set where the arguments are not known, so that the real fault is the one reported.
    takes_any_argument: bool,
    render: Render,
}

impl Definition {
    fn new(
        name: &str,
        description: impl Into<String>,
        arguments: Vec<Argument>,
        render: impl Fn(&Call, &Values) -> Result<String> + 'static,
    ) -> Self {
        let (name, description, render) = (name.to_owned(), description.into(), Box::new(render));
        Self { name, title: None, description, arguments, takes_any_argument: false, render }
    }

    fn values(&self, given: Arguments) -> Result<Values> {
        let mut values = Values::new();
        for (key, value) in given {
            match value {
                Value::String(text) if text.trim().is_empty() => {}
                Value::String(text) => _ = values.insert(key, text),
                Value::Null => {}
                _ => bail!("the argument `{key}` must be a string"),
            }
        }
        for Argument { name, description, optional } in &self.arguments {
            let is_given = *optional || values.contains_key(name);
            ensure!(is_given, "`{}` needs the argument `{name}`: {description}", self.name);
        }
        let known: Vec<_> = self.arguments.iter().map(|it| it.name.as_str()).collect();
        for key in values.keys() {
            let (name, takes) = (&self.name, known.join("`, `"));
            ensure!(
                self.takes_any_argument || known.contains(&key.as_str()),
                "`{name}` has no argument `{key}`; it takes `{takes}`"
            );
        }
        Ok(values)
    }
}

fn is_one_word(text: &str) -> bool {
    !text.trim().contains(char::is_whitespace)
}

/// Of two with one name, the first is kept.
pub fn all(call: &Call) -> Vec<Definition> {
    let mut all = vec![guided::create_doc(), guided::correct_course(), party::definition()];
    all.extend(frameworks::all(call));
    let mut taken = BTreeSet::new();
    all.retain(|definition| taken.insert(definition.name.clone()));
    all.extend(project::definitions(call, taken));
    all
}

/// The description and the text of the prompt `name`.
pub fn render(call: &Call, name: &str, arguments: Arguments) -> Result<(String, String)> {
    let all = all(call);
    let definition = all.iter().find(|it| it.name == name).with_context(|| {
        let advice = did_you_mean(name, all.iter().map(|it| it.name.as_str()));
        format!("there is no prompt `{name}`{advice}")
    })?;
    let values = definition.values(arguments)?;
    let mut text = (definition.render)(call, &values)?;
    if values.iter().any(|(key, value)| !NAMES.contains(&key.as_str()) && is_one_word(value)) {
        text += CUT_SHORT;
    }
    Ok((definition.description.clone(), text))
}
