use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command, dependencies};
use crate::ide::graph::render;
use crate::ide::resources;

/// Draw what depends on what.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Graph {
    /// Start from this agent, team, task, template or skill; by default the whole project.
    name: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Mermaid)]
    format: Format,
    /// Let each skill stand for its steps.
    #[arg(long)]
    #[serde(default)]
    overview: bool,
    /// Start from the file that the editor is at.
    #[arg(skip)]
    #[serde(default)]
    focus: bool,
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Mermaid,
    Dot,
    Json,
}

impl Command for Graph {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let (snapshot, project) = (&*call.snapshot, &call.project);
        let starts =
            self.name.map(|name| resources::named(snapshot, project, &name)).transpose()?;
        let mut graph = if self.focus && call.at != call.folder {
            dependencies::of_file(snapshot, project, &call.at)?
        } else {
            dependencies::build(snapshot, project, starts.as_deref())
        };
        if self.overview {
            graph.fold_parts_into_skills();
        }
        // An editor opens the files, and shows an empty graph as such.
        if !call.is_in_editor() {
            ensure!(
                !graph.nodes.is_empty(),
                "there are no agents, tasks or skills to draw in {project}"
            );
            for path in graph.nodes.iter_mut().filter_map(|node| node.path.as_mut()) {
                *path = call.relative(path).into();
            }
        }
        Ok(match self.format {
            Format::Mermaid => Answer::of(render::mermaid(&graph)),
            Format::Dot => Answer::of(render::dot(&graph)),
            Format::Json => Answer::of(graph),
        })
    }
}
