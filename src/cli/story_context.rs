use anyhow::Result;
use camino::Utf8PathBuf;

use super::{Context, Status};
use crate::sprint::context::{DEFAULT_MAX_BYTES, Form, of_story};

#[derive(clap::Args)]
pub struct Arguments {
    /// The story, such as 2.1; by default the next one
    id: Option<String>,
    /// Cut the least useful parts to stay within this size
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_BYTES)]
    max_bytes: usize,
    #[arg(long, value_enum, default_value_t = Format::Markdown)]
    format: Format,
    /// The tracker that has the story, where a project has several
    #[arg(long, value_name = "FILE")]
    tracker: Option<Utf8PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Markdown,
    Json,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&Vec::from_iter(self.tracker.as_ref().map(|it| context.absolute(it))), false);
        let place = context.absolute(&self.tracker.unwrap_or_else(|| ".".into()));
        let form = match self.format {
            Format::Markdown => Form::Markdown,
            Format::Json => Form::Json,
        };
        context.print(of_story(
            &context.snapshot,
            &place,
            self.id.as_deref(),
            form,
            self.max_bytes,
        )?)
    }
}
