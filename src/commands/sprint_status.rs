use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Answer, Call, Caller, Command, MAX_AGENT_BYTES, fitting};
use crate::sprint::report::{self, Extras, Report, StoryRow};
use crate::sprint::{self, Status};

/// Show what is under way, the open epics, and the next story.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct SprintStatus {
    /// List finished epics too, and cut no list short.
    #[arg(long)]
    #[serde(skip)]
    all: bool,
    /// Show the stories that moved, appeared or vanished since this git revision.
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
    #[arg(skip)]
    #[serde(flatten)]
    selection: Selection,
}

// The part of a long report that a model asks for.
#[derive(Default, Deserialize, JsonSchema)]
struct Selection {
    /// Leave out the epics' lists of stories. Start with it: it is all that you need to find the next story.
    #[serde(default)]
    brief: bool,
    /// An epic's id, to list that epic alone with all its stories.
    epic: Option<String>,
    /// List only the stories with this status or, with `open`, all that are not finished.
    status: Option<String>,
    /// List at most this many stories.
    limit: Option<NonZeroUsize>,
    /// How many stories to skip; an answer that is cut short gives the `next_offset`.
    offset: Option<usize>,
}

impl Command for SprintStatus {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let tracker = call.tracker(self.tracker.as_deref())?;
        let extras = Extras { since: self.since.as_deref(), all_waits: !call.is_text_only };
        let report = sprint::status(&call.snapshot, &tracker, extras)?;
        if let Caller::Agent = call.caller {
            return self.selection.of(report).map(Answer::of);
        }
        Ok(Answer::of(&report).with_text(report::text::render(&report, self.all)))
    }
}

impl Selection {
    fn of(self, mut report: Report) -> Result<Value> {
        report.abridge();
        if let Some(id) = &self.epic {
            report.epics.retain(|epic| epic.id == *id);
            ensure!(!report.epics.is_empty(), "there is no epic `{id}`");
        }
        if let Some(status) = &self.status {
            keep_status(&mut report, status)?;
        }
        if self.brief {
            let mut answer = with_short_lists(&report);
            let epics = answer["epics"].as_array_mut().into_iter().flatten();
            epics.filter_map(Value::as_object_mut).for_each(|it| _ = it.remove("stories"));
            Ok(answer)
        } else if self.status.is_some() || self.limit.is_some() || self.offset.is_some() {
            Ok(page(report, self.offset.unwrap_or(0), self.limit.map_or(PAGE, NonZeroUsize::get)))
        } else if self.epic.is_some() {
            Ok(with_short_lists(&report))
        } else {
            Ok(fitted(&report))
        }
    }
}

/// About as many stories as fit an answer.
const PAGE: usize = 60;

fn keep_status(report: &mut Report, status: &str) -> Result<()> {
    let meaning = Status::meant_by(status);
    let has_it = |story: &StoryRow| match status {
        "open" => !story.meaning.is_some_and(Status::is_finished),
        _ => story.status == status || (meaning.is_some() && story.meaning == meaning),
    };
    ensure!(
        status == "open" || meaning.is_some() || report.stories().any(has_it),
        "`{status}` is none of the statuses open, {}",
        Status::ALL.map(Status::name).join(", ")
    );
    report.epics.iter_mut().for_each(|epic| epic.stories.retain(has_it));
    report.epics.retain(|epic| !epic.stories.is_empty());
    Ok(())
}

/// Only the epics that have a story on the page are listed.
fn page(mut report: Report, offset: usize, limit: usize) -> Value {
    let (shown, mut count) = (offset..offset.saturating_add(limit), 0);
    for epic in &mut report.epics {
        epic.stories.retain(|_| {
            count += 1;
            shown.contains(&(count - 1))
        });
    }
    report.epics.retain(|epic| !epic.stories.is_empty());
    let mut answer = with_short_lists(&report);
    answer["matching"] = count.into();
    answer["next_offset"] = (shown.end < count).then_some(shown.end).into();
    answer
}

/// Finished epics lose their lists of stories first, then those furthest ahead.
fn fitted(report: &Report) -> Value {
    let epics = &report.epics;
    let mut order: Vec<usize> = (0..epics.len()).rev().collect();
    order.sort_by_key(|&at| epics[at].done < epics[at].total);
    let mut answer = with_short_lists(report);
    let mut total = size(&answer);
    if total <= MAX_AGENT_BYTES {
        return answer;
    }
    answer["note"] = "Some epics' stories are omitted for size; ask for one by `epic`.".into();
    total = size(&answer);
    for at in order {
        if total <= MAX_AGENT_BYTES {
            break;
        }
        let epic = &mut answer["epics"][at];
        total -= size(epic);
        epic["stories"] = json!([]);
        epic["omitted"] = epics[at].stories.len().into();
        total += size(epic);
    }
    answer
}

/// In a report that is too long, each queue or list of faults keeps its start. `omitted` counts the rest.
fn with_short_lists(report: &Report) -> Value {
    let mut answer = json!(report);
    if size(&answer) <= MAX_AGENT_BYTES {
        return answer;
    }
    let mut omitted = Map::new();
    for (key, value) in answer.as_object_mut().into_iter().flatten() {
        // A list of changes cannot be asked for in parts.
        let is_whole = key == "epics" || key == "changes";
        let Some(list) = value.as_array_mut().filter(|_| !is_whole) else { continue };
        let rest = list.split_off(fitting(list, MAX_AGENT_BYTES / 8));
        omitted.extend((!rest.is_empty()).then(|| (key.clone(), rest.len().into())));
    }
    if !omitted.is_empty() {
        answer["omitted"] = omitted.into();
    }
    answer
}

fn size(value: &Value) -> usize {
    value.to_string().len()
}
