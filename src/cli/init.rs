use anyhow::Result;

use super::{Context, Status};
use crate::method::init;
use crate::write::Bounds;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project to put `.bmad-core/` in, created if need be
    #[arg(value_name = "DIR", default_value = ".")]
    folder: String,
    /// Replace files that differ from the starter's
    #[arg(long)]
    force: bool,
    /// List the files and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        let folder = context.path(&self.folder)?;
        context.begin(self.dry_run);
        context.bounds = Bounds::new(&folder);
        context.show(context.write(|snapshot| init::plan(snapshot, &folder, self.force))?)
    }
}
