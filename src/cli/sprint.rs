use anyhow::Result;

use super::context::{Context, Status};
use super::shared::{Reading, Renumbering, Writing};
use crate::commands::{self as all, sprint};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The tracker's file, where the project has several
    // Each subcommand reads it, and this lets it also stand before the subcommand's name.
    #[arg(long, global = true, value_name = "FILE")]
    tracker: Option<String>,
}

commands! {
    Status(Reading<all::sprint_status::SprintStatus>),
    Start(Writing<sprint::Start>),
    Set(Writing<sprint::Set>),
    Insert(Renumbering<sprint::Insert>),
    Split(Renumbering<sprint::Split>),
    Sync(Writing<sprint::Sync>),
    Renumber(Renumbering<sprint::Renumber>),
    Coverage(Reading<all::coverage::Coverage>),
    Touched(Reading<all::stories_of_file::StoriesOfFile>),
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        self.command.run(context)
    }
}
