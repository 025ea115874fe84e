use anyhow::Result;
use camino::Utf8PathBuf;

use super::context::note;
use super::{Context, Status};
use crate::method::v4::bundle;
use crate::method::v4::bundle::{Bundles, Request};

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
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[], self.dry_run);
        context.allow(self.output.as_deref());
        let folder = &context.folder;
        let output = self.output.map(|output| context.absolute(&output));
        let request =
            Request { folder, names: &self.names, output: output.as_deref(), force: self.force };
        let mut skipped = Vec::new();
        context.write(self.dry_run, |snapshot| {
            let outcome;
            Bundles { outcome, skipped } = bundle::plan(snapshot, &request)?;
            Ok(outcome)
        })?;
        skipped.iter().for_each(|line| note(line));
        Ok(if skipped.is_empty() { Status::Success } else { Status::FaultsFound })
    }
}
