use anyhow::Result;
use camino::Utf8PathBuf;

use super::{Context, Status};
use crate::documents::shard;

#[derive(clap::Args)]
pub struct Arguments {
    /// The Markdown document, which stays as it is
    file: Utf8PathBuf,
    /// Where the shards go [default: as core-config.yaml says, else x/ for x.md]
    dir: Option<Utf8PathBuf>,
    /// List the files that would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Overwrite shards that were edited
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[context.absolute(&self.file)], self.dry_run);
        context.allow(self.dir.as_deref());
        let (file, folder) =
            (context.absolute(&self.file), self.dir.map(|it| context.absolute(&it)));
        context.write(self.dry_run, |snapshot| {
            shard::plan(snapshot, &file, folder.as_deref(), self.force)
        })
    }
}
