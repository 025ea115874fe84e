use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command, Effect};
use crate::method::v4::bundle::{self, Bundles, Request};

/// Pack agents and teams into text files for a web chat.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Bundle {
    /// An agent, a team, a pack, PACK/NAME or a file; by default everything.
    #[arg(value_name = "NAME")]
    #[serde(default)]
    names: Vec<String>,
    /// The folder to write to; by default dist in the project.
    #[arg(short, long, value_name = "DIR")]
    output: Option<String>,
    /// Replace bundles that were edited, or built by another tool.
    #[arg(long)]
    #[serde(default)]
    force: bool,
}

impl Command for Bundle {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        let output = call.output(self.output.as_deref())?;
        let (folder, names) = (&call.folder, &self.names);
        let request = Request { folder, names, output: output.as_deref(), force: self.force };
        let mut skipped = Vec::new();
        let answer = call.write(|snapshot| {
            let outcome;
            Bundles { outcome, skipped } = bundle::plan(snapshot, &request)?;
            Ok(outcome)
        })?;
        let has_faults = !skipped.is_empty();
        skipped.into_iter().for_each(|line| call.note(line));
        Ok(Answer { has_faults, ..answer })
    }
}
