use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context as _, Result};

use super::context::note;
use super::{Context, Status};
use crate::coding_agents::{clients, hook};
use crate::commands::Held;

#[derive(clap::Args)]
pub struct Arguments {
    /// Whose event it is: claude, codex, cursor, gemini, copilot or opencode
    #[arg(long, value_name = "NAME", default_value = "claude")]
    agent: String,
}

impl Arguments {
    /// It always succeeds, because agents take exit status 2 as an order to block.
    pub fn run(self, context: &mut Context) -> Result<Status> {
        let guarded = context.snapshot.guarding_links(vec![context.project.clone()]);
        context.snapshot = Held::Own(Box::new(guarded));
        if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(|| self.answer(context))) {
            note(&format!("callsheet: {error:#}"));
        }
        Ok(Status::Success)
    }

    fn answer(&self, context: &Context) -> Result<()> {
        let event = io::read_to_string(io::stdin()).context("cannot read the event")?;
        let client = clients::named(&self.agent)?;
        if let Some(reply) = hook::answer(&context.snapshot, client, &event, &context.folder)? {
            context.print(format!("{reply}\n"))?;
        }
        Ok(())
    }
}
