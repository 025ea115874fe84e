use anyhow::{Result, bail};

use super::{Context, Status};

#[derive(clap::Args)]
pub struct Arguments {}

impl Arguments {
    pub fn run(self, _: &Context) -> Result<Status> {
        bail!("this command is not built yet")
    }
}
