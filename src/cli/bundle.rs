use anyhow::Result;
use camino::Utf8PathBuf;

use super::{Context, Status};
use crate::actions::bundle;

#[derive(clap::Args)]
pub struct Arguments {
    /// An agent, a team, a pack, PACK/NAME or a file [default: everything]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Where to write [default: dist in the project]
    #[arg(short, long, value_name = "DIR")]
    output: Option<Utf8PathBuf>,
    /// Replace bundles that were edited, or built by another tool
    #[arg(long)]
    force: bool,
    /// List the files and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Status> {
        let Context { snapshot, folder } = context;
        let output = self.output.map(|output| context.absolute(&output));
        let outcome = bundle::plan(snapshot, folder, &self.names, output.as_deref(), self.force)?;
        context.finish(&outcome, self.dry_run)
    }
}
