//! The commands that all front ends share, each with the flags that its kind takes here.
//! These types have no doc comments, which would take the place of the command's own help.

use anyhow::Result;
use serde_json::json;

use super::context::{Context, Status};
use crate::commands::Command;

// A command with no further flags.
#[derive(clap::Args)]
#[group(skip)]
pub struct Plain<T: clap::Args> {
    #[command(flatten)]
    command: T,
}

impl<T: clap::Args + Command> Plain<T> {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.run(self.command, false)
    }
}

// A command that writes.
#[derive(clap::Args)]
#[group(skip)]
pub struct Writing<T: clap::Args> {
    #[command(flatten)]
    command: T,
    /// Print the changes and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl<T: clap::Args + Command> Writing<T> {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.run(self.command, self.dry_run)
    }
}

// A command that writes, and may leave places for the user to judge.
#[derive(clap::Args)]
#[group(skip)]
pub struct Renumbering<T: clap::Args> {
    #[command(flatten)]
    writing: Writing<T>,
    /// Answer with JSON, which lists the places left for you to judge
    #[arg(long)]
    json: bool,
}

impl<T: clap::Args + Command> Renumbering<T> {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.begin(self.writing.dry_run);
        let mut answer = self.writing.command.run(context)?;
        if self.json {
            let message = answer.written.as_ref().map(|it| &it.outcome.message);
            let mut fields = json!({ "message": message, "left": answer.left });
            if self.writing.dry_run {
                fields["diff"] = answer.json;
            }
            answer.json = fields;
        }
        context.show(answer)
    }
}

// A command that answers as text or as JSON.
#[derive(clap::Args)]
#[group(skip)]
pub struct Reading<T: clap::Args> {
    #[command(flatten)]
    command: T,
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl<T: clap::Args + Command> Reading<T> {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.begin(false);
        context.is_text_only = !self.json && self.format == "text";
        let mut answer = self.command.run(context)?;
        let text = answer.text.filter(|_| context.is_text_only);
        // A title must not steer the terminal.
        answer.text = text.map(|text| text.replace(|c: char| c.is_control() && c != '\n', " "));
        context.show(answer)
    }
}
