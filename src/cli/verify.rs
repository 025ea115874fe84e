use anyhow::Result;

use super::context::{Context, Status, note};
use crate::commands::verify::{FixFileList, Format, Verify};
use crate::commands::{Command, Held};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    command: Verify,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// First add the changed files to each File List
    #[arg(long)]
    fix: bool,
    /// With --fix, print the changes and write nothing
    #[arg(long, requires = "fix")]
    dry_run: bool,
}

impl Arguments {
    pub fn run(mut self, context: &mut Context) -> Result<Status> {
        if self.json {
            self.command.format = Format::Json;
        }
        if self.dry_run {
            return context.run(FixFileList { of: self.command }, true);
        } else if self.fix {
            context.begin(false);
            let fixed = FixFileList { of: self.command.clone() }.run(context)?;
            // Standard output is for the verdicts, which may be JSON.
            if let Some(written) = fixed.written {
                note(&written.outcome.message);
                written.receipt.iter().for_each(|receipt| note(receipt));
            }
            context.snapshot = Held::Own(Box::new(context.snapshot.reloaded()));
        }
        context.run(self.command, false)
    }
}
