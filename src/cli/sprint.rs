use std::fmt::Write;

use anyhow::Result;
use camino::Utf8PathBuf;

use super::{Context, Status};
use crate::actions::Outcome;
use crate::bmad::artifacts::actions::sprint;
use crate::bmad::artifacts::tracker::{Queued, Queues};
use crate::project::paths;

const BAR_WIDTH: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The tracker to work on, where the project has several
    #[arg(long, global = true, value_name = "FILE")]
    tracker: Option<Utf8PathBuf>,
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
    /// Create the tracker, or add missing epics and stories to it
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
        let snapshot = &context.snapshot;
        let place = self.tracker.map_or_else(
            || context.folder.clone(),
            |it| {
                // `status` names trackers from the project, wherever it is run.
                let here = context.absolute(&it);
                if snapshot.entry(&here).is_some() {
                    here
                } else {
                    paths::join(&context.project(), &it)
                }
            },
        );
        match self.command {
            Command::Status { format, json } => {
                let report = sprint::status(snapshot, &place)?;
                if json || format == Format::Json {
                    context.print(serde_json::to_string_pretty(&report)? + "\n")
                } else {
                    context.print(text(&report)?)
                }
            }
            Command::Sync { dry_run } => context
                .write(dry_run, |snapshot| Ok(noted(sprint::sync(snapshot, &place)?, dry_run))),
            Command::Renumber { from, to, dry_run } => context.write(dry_run, |snapshot| {
                Ok(noted(sprint::renumber(snapshot, &place, &from, &to)?, dry_run))
            }),
        }
    }
}

/// A dry run prints the diff in place of the message, and what is left alone beside it.
fn noted(outcome: Outcome, dry_run: bool) -> Outcome {
    if dry_run
        && !outcome.plan.is_empty()
        && let Some((_, left)) = outcome.message.split_once('\n')
    {
        super::context::note(left);
    }
    outcome
}

fn write_queues(out: &mut String, queues: &Queues) -> Result<()> {
    for (heading, list) in [
        ("In progress", &queues.in_progress),
        ("Ready to start", &queues.ready_to_start),
        ("Ready to refine", &queues.ready_to_refine),
        ("Blocked", &queues.blocked),
    ] {
        if !list.is_empty() {
            writeln!(out, "\n{heading}:")?;
        }
        for Queued { story, reason, .. } in list {
            let line = format!(
                "  {} {} ({})",
                story.id,
                story.title,
                reason.as_ref().unwrap_or(&story.status)
            );
            writeln!(out, "{}", line.replace('\n', " "))?;
        }
    }
    Ok(())
}

fn text(report: &sprint::Report) -> Result<String> {
    let source = report.tracker.as_deref().unwrap_or("the story files; there is no tracker");
    let built = match &report.board.queues {
        Some(queues) if queues.built > 0 => format!(" and {} more built", queues.built),
        _ => String::new(),
    };
    let mut out =
        format!("{} of {} stories done{built}, by {source}\n\n", report.done, report.total);
    let id_width = report.board.epics.iter().map(|epic| epic.id.len()).max().unwrap_or(0);
    for epic in &report.board.epics {
        let filled = (epic.done * BAR_WIDTH).checked_div(epic.total).unwrap_or(0);
        let bar = "█".repeat(filled) + &"░".repeat(BAR_WIDTH - filled);
        let status = epic.status.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        let line = format!(
            "Epic {:id_width$}  {bar} {:>3}/{:<3} {}{status}",
            epic.id, epic.done, epic.total, epic.title
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    if let Some(queues) = &report.board.queues {
        write_queues(&mut out, queues)?;
    }
    if !report.board.drift.is_empty() {
        writeln!(out, "\nDrift:")?;
    }
    for drift in &report.board.drift {
        writeln!(
            out,
            "  {} is {} in the tracker and {} in {}",
            drift.id, drift.tracker, drift.story, drift.file
        )?;
    }
    if !report.board.untracked.is_empty() {
        writeln!(
            out,
            "\nNot in the tracker: {}. `callsheet sprint sync` adds them.",
            report.board.untracked.join(", ")
        )?;
    }
    if !report.board.unread.is_empty() {
        writeln!(out, "\nNot read as epics or stories: {}", report.board.unread.join(", "))?;
    }
    if let [first, others @ ..] = &report.board.stale_keys[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        writeln!(
            out,
            "\nBMad's sprint planning would reset keys that differ from their titles: {first}{more}"
        )?;
    }
    let stories = report.board.epics.iter().flat_map(|epic| &epic.stories);
    let unknown: Vec<_> = stories
        .filter(|it| it.meaning.is_none())
        .map(|it| format!("{} ({})", it.id, it.status))
        .collect();
    if !unknown.is_empty() {
        writeln!(out, "\nStatus not understood: {}", unknown.join(", "))?;
    }
    for other in report.trackers.iter().filter(|it| Some(*it) != report.tracker.as_ref()) {
        writeln!(out, "\nAnother tracker: --tracker {other}")?;
    }
    match &report.board.next {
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
