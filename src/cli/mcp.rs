use anyhow::{Result, ensure};
use camino::Utf8PathBuf;

use super::{Context, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder of the project to serve
    #[arg(value_name = "DIR", default_value = ".")]
    folder: Utf8PathBuf,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Status> {
        ensure!(self.folder.is_dir(), "there is no folder {}", self.folder);
        crate::mcp::serve(context.path(self.folder.as_str())?)?;
        Ok(Status::Success)
    }
}
