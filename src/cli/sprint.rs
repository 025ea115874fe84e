use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use super::{Context, Status};
use crate::project::{Snapshot, paths};
use crate::sprint;
use crate::sprint::Side;
use crate::write::Outcome;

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
    /// Show what is under way, the open epics, and the next story
    Status {
        /// List finished epics too, and cut no list short
        #[arg(long)]
        all: bool,
        /// Show what moved, appeared or vanished since a git revision
        #[arg(long, value_name = "REV")]
        since: Option<String>,
        #[command(flatten)]
        reading: Reading,
    },
    /// Write a story's file from the template and the epics, as a draft
    Start {
        /// The story; by default the next one that has no file
        id: Option<String>,
        #[command(flatten)]
        writing: Writing,
    },
    /// Change a status in the tracker and the story together
    Set {
        /// A story (2.1), or any key of the tracker
        id: String,
        /// Such as ready-for-dev, in-progress, review, done, blocked or cancelled
        status: String,
        #[command(flatten)]
        writing: Writing,
    },
    /// Add a story, and renumber those that follow
    Insert {
        /// The new story's id; one with a letter (2.3a) renumbers nothing
        id: String,
        /// The new story's title
        title: String,
        /// Renumber stories on which work has begun, too
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        writing: Writing,
    },
    /// Split a story into several, and renumber those that follow
    Split {
        /// The story to split
        id: String,
        /// The parts' titles. The story takes the first; given only one, it keeps its own
        #[arg(required = true, value_name = "TITLE")]
        titles: Vec<String>,
        /// Renumber stories on which work has begun, too
        #[arg(long)]
        force: bool,
        #[command(flatten)]
        writing: Writing,
    },
    /// Create the tracker, or add missing epics and stories to it
    Sync {
        /// Also settle statuses that disagree, in favour of this side
        #[arg(long, value_enum, value_name = "SIDE")]
        from: Option<Winner>,
        #[command(flatten)]
        writing: Writing,
    },
    /// Give an epic or a story another number, in every file and file name
    Renumber {
        /// An epic (3) or a story (2.1, 2.1a, 2.1.3)
        from: String,
        /// A number that is free
        to: String,
        #[command(flatten)]
        writing: Writing,
    },
    /// Trace each requirement to its epics and stories
    Coverage(Reading),
    /// List the stories whose File List names a file
    Touched {
        /// A source file, or a folder
        path: Utf8PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
}

#[derive(clap::Args)]
struct Reading {
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Winner {
    Tracker,
    Stories,
}

impl From<Winner> for Side {
    fn from(winner: Winner) -> Self {
        match winner {
            Winner::Tracker => Self::Tracker,
            Winner::Stories => Self::Stories,
        }
    }
}

#[derive(clap::Args)]
struct Writing {
    /// Print the changes and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Arguments {
    pub fn run(self, context: &mut Context) -> Result<Status> {
        context.enter(&[place(context, self.tracker.as_deref())], false);
        let (snapshot, place) = (&context.snapshot, &place(context, self.tracker.as_deref()));
        match self.command {
            Command::Status { all, since, reading } => {
                let report = sprint::status(snapshot, place, since.as_deref())?;
                reading.print(context, &report, &sprint::report::text::render(&report, all))
            }
            Command::Coverage(reading) => {
                let coverage = sprint::coverage(snapshot, place)?;
                reading.print(context, &*coverage, &sprint::report::coverage::render(&coverage)?)
            }
            Command::Touched { path, reading } => {
                let stories = sprint::stories_of_file(snapshot, place, &context.absolute(&path))?;
                let lines = stories
                    .iter()
                    .map(|it| format!("{} {} ({})  {}\n", it.id, it.title, it.status, it.file));
                let text = if stories.is_empty() {
                    format!("No story lists {path}.\n")
                } else {
                    lines.collect()
                };
                reading.print(context, &stories, &text)
            }
            Command::Start { id, writing } => {
                writing.run(context, |it| sprint::start(it, place, id.as_deref()))
            }
            Command::Set { id, status, writing } => {
                writing.run(context, |it| sprint::set(it, place, &id, &status))
            }
            Command::Insert { id, title, force, writing } => {
                writing.run(context, |it| sprint::insert(it, place, &id, &title, force))
            }
            Command::Split { id, titles, force, writing } => {
                writing.run(context, |it| sprint::split(it, place, &id, &titles, force))
            }
            Command::Sync { from, writing } => {
                writing.run(context, |it| sprint::sync(it, place, from.map(Side::from)))
            }
            Command::Renumber { from, to, writing } => {
                writing.run(context, |it| sprint::renumber(it, place, &from, &to))
            }
        }
    }
}

fn place(context: &Context, tracker: Option<&Utf8Path>) -> Utf8PathBuf {
    let Some(tracker) = tracker else { return context.folder.clone() };
    // `status` names trackers from the project, wherever it is run.
    let here = context.absolute(tracker);
    if context.snapshot.entry(&here).is_some() {
        here
    } else {
        paths::join(&context.project(), tracker)
    }
}

impl Reading {
    fn print(&self, context: &Context, answer: &impl Serialize, text: &str) -> Result<Status> {
        if self.json || self.format == Format::Json {
            return context.print(serde_json::to_string_pretty(answer)? + "\n");
        }
        // A title must not steer the terminal.
        context.print(text.replace(|c: char| c.is_control() && c != '\n', " "))
    }
}

impl Writing {
    /// A dry run prints the diff in place of the message, and what is left alone beside it.
    fn run(
        &self,
        context: &Context,
        plan: impl Fn(&Snapshot) -> Result<Outcome>,
    ) -> Result<Status> {
        context.write(self.dry_run, |snapshot| {
            let outcome = plan(snapshot)?;
            if self.dry_run
                && !outcome.plan.is_empty()
                && let Some((_, left)) = outcome.message.split_once('\n')
            {
                super::context::note(left);
            }
            Ok(outcome)
        })
    }
}
