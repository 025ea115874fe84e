use anyhow::Result;

use super::{Context, Status};
use crate::method::scaffold;

#[derive(clap::Args)]
pub struct Arguments {
    /// agent, task or pack for BMad v4; agent, skill or module for v6
    kind: String,
    /// Lower-case words with hyphens, such as release-notes
    name: String,
    /// Describe the change and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[], self.dry_run);
        let plan = |snapshot: &_| scaffold::plan(snapshot, &context.folder, &self.kind, &self.name);
        context.write(self.dry_run, plan)
    }
}
