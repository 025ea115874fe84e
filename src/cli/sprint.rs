use std::fmt::Write;

use anyhow::Result;

use super::{Context, Status};
use crate::bmad::artifacts::actions::{renumber, sprint};

const BAR_WIDTH: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show progress per epic, drift, and the next story
    Status {
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
        /// Short for --format json
        #[arg(long, conflicts_with = "format")]
        json: bool,
    },
    /// Create the tracker, or add missing epics and stories to it as backlog
    Sync {
        /// Print the changes and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Give an epic or a story another number, in every file and file name
    Renumber {
        /// An epic (3) or a story (2.1, 2.1a, 2.1.3)
        from: String,
        /// A number that is free
        to: String,
        /// Print the changes and write nothing
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<Status> {
        let Context { snapshot, folder } = context;
        match self.command {
            Command::Status { format, json } => {
                let report = sprint::status(snapshot, folder)?;
                match json || format == Format::Json {
                    true => context.print(serde_json::to_string_pretty(&report)? + "\n"),
                    false => context.print(text(&report)?),
                }
            }
            Command::Sync { dry_run } => context.finish(&sprint::sync(snapshot, folder)?, dry_run),
            Command::Renumber { from, to, dry_run } => {
                context.finish(&renumber::renumber(snapshot, folder, &from, &to)?, dry_run)
            }
        }
    }
}

fn text(report: &sprint::Report) -> Result<String> {
    let source = report.tracker.as_deref().unwrap_or("the story files; there is no tracker");
    let mut out = format!("{} of {} stories done, by {source}\n\n", report.done, report.total);
    let id_width = report.epics.iter().map(|epic| epic.id.len()).max().unwrap_or(0);
    for epic in &report.epics {
        let filled = (epic.done * BAR_WIDTH).checked_div(epic.total).unwrap_or(0);
        let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled);
        let status = epic.status.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let line = format!(
            "Epic {:id_width$}  {bar} {:>3}/{:<3} {}{status}",
            epic.id, epic.done, epic.total, epic.title
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    if !report.drift.is_empty() {
        writeln!(out, "\nDrift:")?;
    }
    for drift in &report.drift {
        writeln!(
            out,
            "  {} is {} in the tracker and {} in {}",
            drift.id, drift.tracker, drift.story, drift.file
        )?;
    }
    if !report.untracked.is_empty() {
        writeln!(
            out,
            "\nNot in the tracker: {}. `callsheet sprint sync` adds them.",
            report.untracked.join(", ")
        )?;
    }
    match &report.next {
        Some(story) => {
            let title = Some(&story.title).filter(|it| !it.is_empty()).or(story.key.as_ref());
            writeln!(
                out,
                "\nNext: story {} {} ({})",
                story.id,
                title.map_or("", |it| it),
                story.status
            )?;
        }
        None => writeln!(out, "\nNo story is waiting.")?,
    }
    // A title must not steer the terminal.
    Ok(out.replace(|c: char| c.is_control() && c != '\n', " "))
}
