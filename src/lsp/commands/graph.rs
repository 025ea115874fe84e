use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Command, Run};
use crate::commands::dependencies;
use crate::ide::graph::render;

pub static COMMAND: Command = Command { name: "callsheet.graph", run: Run::Answers(run) };

#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    format: Option<String>,
    focus: bool,
    overview: bool,
}

fn run(call: &Call) -> Result<Value> {
    let Options { format, focus, overview } = call.options()?;
    let mut graph = if focus && call.path != call.folder {
        dependencies::of_file(call.snapshot, &call.project, &call.path)?
    } else {
        dependencies::build(call.snapshot, &call.project, None)
    };
    if overview {
        graph.fold_parts_into_skills();
    }
    Ok(match format.as_deref().unwrap_or("json") {
        "json" => json!(graph),
        "mermaid" => render::mermaid(&graph).into(),
        "dot" => render::dot(&graph).into(),
        other => bail!("there is no format `{other}`; use json, mermaid or dot"),
    })
}
