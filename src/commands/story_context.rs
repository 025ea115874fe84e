use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Caller, Command, MAX_AGENT_BYTES};
use crate::sprint::context::{DEFAULT_MAX_BYTES, Form, of_story};

/// Give what an agent needs to draft, build or review one story.
///
/// That is the story, its epic's goal, its requirements, the sections it cites, the always-loaded
/// files, its prerequisites and the notes of the story before. Use it instead of reading whole plans.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct StoryContext {
    /// The story, such as `2.1`; by default the next one.
    id: Option<String>,
    /// Cut the least useful parts to stay within this size: 32768 by default, and at most 28000 over MCP.
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    #[serde(skip)]
    format: Format,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Markdown,
    Json,
}

impl Command for StoryContext {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let tracker = call.tracker(self.tracker.as_deref())?;
        let limit = if let Caller::Agent = call.caller { MAX_AGENT_BYTES } else { usize::MAX };
        let max_bytes = self.max_bytes.unwrap_or(DEFAULT_MAX_BYTES).min(limit);
        let form = match self.format {
            Format::Markdown => Form::Markdown,
            Format::Json => Form::Json,
        };
        of_story(&call.snapshot, &tracker, self.id.as_deref(), form, max_bytes).map(Answer::of)
    }
}
