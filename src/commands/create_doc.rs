use std::collections::BTreeMap;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use serde_json::json;

use super::{Answer, Call, Caller, Command, Effect, actions};
use crate::ide::file_uri::path_of;
use crate::method::create_doc::{self, Request, Template};

/// Start a document from a template.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct CreateDoc {
    /// A template's name, such as `prd`, or its path. In a terminal, leave it out to list them.
    #[schemars(required)]
    template: Option<String>,
    /// The document to write; by default the template's own output path.
    #[arg(short, long, value_name = "FILE", requires = "template")]
    output: Option<String>,
    /// Fill a placeholder, decide a condition (has_ui=false) or count a repeat (epic=3).
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value, requires = "template")]
    #[serde(default, alias = "set", deserialize_with = "pairs")]
    #[schemars(with = "BTreeMap<String, String>", extend("default" = {}))]
    values: Vec<(String, String)>,
    /// Keep the template's instructions, as HTML comments.
    #[arg(long)]
    #[serde(default)]
    guidance: bool,
    /// Overwrite the document if it exists.
    #[arg(long)]
    #[serde(default)]
    force: bool,
    /// The editor can ask its user for the values that a file's name lacks.
    #[arg(skip)]
    #[serde(default)]
    #[schemars(skip)]
    ask: bool,
}

impl Command for CreateDoc {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        let template = match (self.template, &call.caller) {
            (Some(template), _) => path_of(&template).map_or(template, String::from),
            (None, Caller::Terminal) => return Templates {}.run(call),
            (None, _) => bail!("missing field `template`"),
        };
        let request = Request {
            template,
            output: call.output(self.output.as_deref())?,
            folder: if call.is_in_editor() { &call.folder } else { call.base() }.to_owned(),
            values: self.values,
            guidance: self.guidance,
            force: self.force,
        };
        call.write(|snapshot| match call.caller {
            Caller::Editor(_) => actions::create_doc(snapshot, request.clone(), self.ask),
            _ => create_doc::plan(snapshot, &request),
        })
    }
}

fn key_and_value(argument: &str) -> Result<(String, String), &'static str> {
    let pair = argument.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    let (key, value) = pair.ok_or("write it as KEY=VALUE, such as project_name=Atlas")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

fn pairs<'a, D: Deserializer<'a>>(object: D) -> Result<Vec<(String, String)>, D::Error> {
    BTreeMap::deserialize(object).map(Vec::from_iter)
}

/// List the templates that a document can start from.
#[derive(Deserialize, JsonSchema)]
pub struct Templates {}

impl Command for Templates {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let templates = create_doc::templates(&call.snapshot, &call.folder);
        let width = templates.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
        let lines = templates.iter().map(|it| format!("{:width$}  {}\n", it.name, it.summary));
        let describe = |Template { name, summary, path }: &Template| json!({ "name": name, "summary": summary, "uri": path.as_ref().and_then(|it| call.uri(it)) });
        Ok(Answer::of(Vec::from_iter(templates.iter().map(describe))).with_text(lines.collect()))
    }
}
