use std::env;
use std::path::Path;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::context::note;
use super::{Context, Status};
use crate::coding_agents::{clients, setup};

#[derive(clap::Args)]
pub struct Arguments {
    /// The coding agent that works in this project
    #[arg(value_parser = PossibleValuesParser::new(clients::ALL.map(|it| it.name)))]
    agent: String,
    /// Print the changes and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.begin(self.dry_run);
        let (client, project) = (clients::named(&self.agent)?, context.project.clone());
        let status =
            context.show(context.write(|snapshot| setup::plan(snapshot, &project, client))?)?;
        if project != context.folder {
            note(&format!("These paths start at the project, {project}."));
        }
        if !is_on_path() {
            note(
                "`callsheet` is not on your PATH, so the agent cannot start it. \
                Install it: uvx and npx keep it for one command only.",
            );
        }
        Ok(status)
    }
}

fn is_on_path() -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    let names = ["callsheet", "callsheet.exe"];
    env::split_paths(&folders)
        .any(|folder| names.iter().any(|name| folder.join(name).is_file()) && !is_lent(&folder))
}

/// uvx and npx put a folder on `PATH` for one command. uvx's is deep in its cache; an activated
/// virtual environment, which uv tags as a cache too, is only the folder's parent.
fn is_lent(folder: &Path) -> bool {
    folder.ends_with("node_modules/.bin")
        || folder.ancestors().skip(2).any(|it| it.join("CACHEDIR.TAG").is_file())
}
