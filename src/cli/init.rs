use anyhow::Result;
use camino::Utf8PathBuf;

use super::{Context, Status};
use crate::method::init;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project to put `.bmad-core/` in, created if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: Utf8PathBuf,
    /// Replace files that differ from the starter's
    #[arg(long)]
    force: bool,
    /// List the files and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[context.absolute(&self.folder)], self.dry_run);
        context.bounds = crate::write::Bounds::new(&context.absolute(&self.folder));
        let folder = context.absolute(&self.folder);
        context.write(self.dry_run, |snapshot| init::plan(snapshot, &folder, self.force))
    }
}
