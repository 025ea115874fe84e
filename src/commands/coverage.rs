use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command};
use crate::sprint;

/// Trace each requirement to its epics and stories, and list those that nothing covers.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Coverage {
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for Coverage {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let tracker = call.tracker(self.tracker.as_deref())?;
        let coverage = sprint::coverage(&call.snapshot, &tracker)?;
        Ok(Answer::of(&*coverage).with_text(sprint::report::coverage::render(&coverage)?))
    }
}
