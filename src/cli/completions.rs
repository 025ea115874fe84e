use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Context, Status};

#[derive(clap::Args)]
pub struct Arguments {
    shell: clap_complete::Shell,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "callsheet", &mut script);
        context.print(script)
    }
}
