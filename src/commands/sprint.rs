//! The sprint commands that write.

use anyhow::Result;
use camino::Utf8Path;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Answer, Call, Command, Effect, verify};
use crate::project::Snapshot;
use crate::sprint;
use crate::sprint::Side;
use crate::write::Outcome;

/// Write a story's file from the template and the epics, as a draft.
///
/// It never overwrites a story.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Start {
    /// The story; by default the next one that has no file.
    id: Option<String>,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for Start {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        change(call, self.tracker, |snapshot, tracker| {
            sprint::start(snapshot, tracker, self.id.as_deref())
        })
    }
}

/// Change a status in the tracker and the story together.
///
/// It keeps the epic's status right. Use it in place of editing either by hand.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Set {
    /// A story, such as `2.1`, or any key of the tracker.
    id: String,
    /// Such as `ready-for-dev`, `in-progress`, `review`, `done`, `blocked` or `cancelled`.
    status: String,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for Set {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        let tracker = call.tracker(self.tracker.as_deref())?;
        let mut answer =
            call.write(|snapshot| sprint::set(snapshot, &tracker, &self.id, &self.status))?;
        if let Some(written) = answer.written.as_mut().filter(|_| !call.dry_run)
            && let Some(failures) =
                verify::failures_of(&call.snapshot.reloaded(), &tracker, &self.id)
        {
            written.outcome.message += &format!("\n{}", failures.trim_end());
            answer.json = written.outcome.message.clone().into();
        }
        Ok(answer)
    }
}

/// Add a story, and renumber those that follow in every file and file name.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Insert {
    /// The new story's id. One with a letter, such as `2.3a`, renumbers nothing.
    id: String,
    /// The new story's title.
    title: String,
    /// Renumber stories on which work has begun, too.
    #[arg(long)]
    #[serde(default)]
    force: bool,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for Insert {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        change(call, self.tracker, |snapshot, tracker| {
            sprint::insert(snapshot, tracker, &self.id, &self.title, self.force)
        })
    }
}

/// Split a story into several, and renumber those that follow.
///
/// The text stays with the first part, for you to share out.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Split {
    /// The story to split.
    id: String,
    /// The parts' titles. The story takes the first; given only one, it keeps its own.
    #[arg(required = true, value_name = "TITLE")]
    titles: Vec<String>,
    /// Renumber stories on which work has begun, too.
    #[arg(long)]
    #[serde(default)]
    force: bool,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for Split {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        change(call, self.tracker, |snapshot, tracker| {
            sprint::split(snapshot, tracker, &self.id, &self.titles, self.force)
        })
    }
}

/// Create the tracker, or add missing epics and stories to it.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Sync {
    /// Also settle statuses that disagree, in favour of this side.
    #[arg(long, value_name = "SIDE", value_parser = side())]
    #[serde(default)]
    #[schemars(with = "Side")]
    from: Option<Side>,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for Sync {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        change(call, self.tracker, |snapshot, tracker| sprint::sync(snapshot, tracker, self.from))
    }
}

/// Give an epic or a story another number, in every file and file name.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct Renumber {
    /// An epic (`3`) or a story (`2.1`, `2.1a`, `2.1.3`).
    from: String,
    /// A number that is free.
    to: String,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for Renumber {
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, call: &mut Call) -> Result<Answer> {
        change(call, self.tracker, |snapshot, tracker| {
            sprint::renumber(snapshot, tracker, &self.from, &self.to)
        })
    }
}

fn side() -> impl TypedValueParser<Value = Side> {
    let names = PossibleValuesParser::new(["tracker", "stories"]);
    names.try_map(|name| serde_json::from_value(name.into()))
}

/// A dry run answers with the diff in place of the message, so what is left alone is told beside it.
fn change(
    call: &mut Call,
    tracker: Option<String>,
    plan: impl Fn(&Snapshot, &Utf8Path) -> Result<Outcome>,
) -> Result<Answer> {
    let tracker = call.tracker(tracker.as_deref())?;
    call.write(|snapshot| {
        let outcome = plan(snapshot, &tracker)?;
        if call.dry_run
            && !outcome.plan.is_empty()
            && let Some((_, left)) = outcome.message.split_once('\n')
        {
            call.note(left.to_owned());
        }
        Ok(outcome)
    })
}
