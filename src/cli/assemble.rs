use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;

use super::context::note;
use super::{Context, Status};
use crate::documents::shard;
use crate::syntax::encoding;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of index.md and the shards, or the document that was split
    dir: Utf8PathBuf,
    /// The document to write [default: standard output]
    file: Option<Utf8PathBuf>,
    /// Name the file that would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Overwrite FILE
    #[arg(long)]
    force: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[context.absolute(&self.dir)], self.dry_run);
        context.allow(self.file.as_deref());
        let (snapshot, folder) = (&context.snapshot, context.absolute(&self.dir));
        if let Some(file) = self.file.map(|file| context.absolute(&file)) {
            return context.write(self.dry_run, |snapshot| {
                shard::assemble_plan(snapshot, &folder, Some(&file), self.force)
            });
        }
        let assembled = shard::assemble(snapshot, &folder)?;
        if let Some(warning) = assembled.warning() {
            note(&warning);
        }
        let bytes = encoding::encode(&assembled.text, assembled.encoding);
        context.print(bytes.context("the shards are not UTF-8")?)
    }
}
