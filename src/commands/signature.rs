//! A command's arguments as JSON: their schema, and the reading of them.

use anyhow::{Context, Result, bail};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

pub type Arguments = Map<String, Value>;

pub struct Signature {
    /// Paragraphs, each on one line.
    pub description: String,
    /// The schema of each argument.
    pub properties: Arguments,
    pub required: Vec<String>,
}

impl Signature {
    pub fn of<T: JsonSchema>(writes: bool) -> Self {
        let settings = SchemaSettings::default().with(|it| it.inline_subschemas = true);
        let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
        let paragraphs = schema["description"].as_str().unwrap_or_default().split("\n\n");
        let paragraphs: Vec<_> = paragraphs.map(|text| text.replace('\n', " ")).collect();
        let mut signature = Self {
            description: paragraphs.join("\n"),
            properties: serde_json::from_value(schema["properties"].take()).unwrap_or_default(),
            required: serde_json::from_value(schema["required"].take()).unwrap_or_default(),
        };
        if writes {
            signature.add("dry_run", "boolean", "Show the change and write nothing.");
        }
        signature
    }

    pub fn add(&mut self, name: &str, kind: &str, description: &str) {
        self.properties
            .insert(name.to_owned(), json!({ "type": kind, "description": description }));
    }

    /// Fails on an argument that the command does not take.
    pub fn ensure_known(&self, arguments: &Arguments) -> Result<()> {
        if let Some(unknown) = arguments.keys().find(|key| !self.properties.contains_key(*key)) {
            let known: Vec<_> = self.properties.keys().map(String::as_str).collect();
            bail!("unknown field `{unknown}`, expected one of `{}`", known.join("`, `"));
        }
        Ok(())
    }

    /// The line for a table in the manual. Required arguments are in bold.
    #[cfg(test)]
    pub fn row(&self, name: &str) -> String {
        let mark = |key: &String| {
            if self.required.contains(key) { format!("**`{key}`**") } else { format!("`{key}`") }
        };
        let arguments: Vec<_> = self.properties.keys().map(mark).collect();
        let summary = self.description.lines().next().unwrap_or_default().trim_end_matches('.');
        format!("| `{name}` | {} | {summary} |\n", arguments.join(", "))
    }
}

/// Takes out an argument that a front end reads itself.
pub fn take<T: DeserializeOwned>(arguments: &mut Arguments, key: &str) -> Result<Option<T>> {
    let value = arguments.remove(key).unwrap_or_default();
    serde_json::from_value(value).with_context(|| format!("bad argument `{key}`"))
}

pub fn parse<T: DeserializeOwned>(arguments: Arguments) -> Result<T> {
    T::deserialize(&arguments).with_context(|| {
        // serde does not say which value has the wrong type, so each is tried alone.
        let is_wrong = |(key, value): &(&String, &Value)| {
            let alone = T::deserialize(json!({ *key: value }));
            alone.is_err_and(|error| !error.to_string().starts_with("missing field"))
        };
        let wrong = arguments.iter().find(is_wrong);
        wrong.map_or("bad arguments".to_owned(), |(key, _)| format!("bad argument `{key}`"))
    })
}
