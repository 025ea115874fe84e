use anyhow::Result;

use super::{Context, Status};
use crate::commands::dependencies;
use crate::ide::graph::render;
use crate::ide::resources;

#[derive(clap::Args)]
pub struct Arguments {
    /// Start from this agent, team, task, template or skill [default: the whole project]
    name: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Mermaid)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Mermaid,
    Dot,
    Json,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[], false);
        let (snapshot, project) = (&context.snapshot, context.project());
        let starts =
            self.name.map(|name| resources::named(snapshot, &project, &name)).transpose()?;
        let mut graph = dependencies::build(snapshot, &project, starts.as_deref());
        anyhow::ensure!(
            !graph.nodes.is_empty(),
            "there are no agents, tasks or skills to draw in {project}"
        );
        for path in graph.nodes.iter_mut().filter_map(|node| node.path.as_mut()) {
            *path = context.relative(path).into();
        }
        context.print(match self.format {
            Format::Mermaid => render::mermaid(&graph),
            Format::Dot => render::dot(&graph),
            Format::Json => serde_json::to_string_pretty(&graph)? + "\n",
        })
    }
}
