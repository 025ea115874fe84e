use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::call::{Call, Effect};
use super::{places, size};
use crate::mcp::workspace::Workspace;
use crate::sprint;
use crate::sprint::Status;
use crate::sprint::report::Report;
use crate::sprint::report::StoryRow;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SprintStatus {
    /// Leave out the epics' lists of stories. It is all that you need to find the next story.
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
    /// A git revision: also list the stories that moved, appeared or vanished since.
    since: Option<String>,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
}

impl Call for SprintStatus {
    const NAME: &str = "sprint_status";
    const DESCRIPTION: &str = "Summarise the sprint tracker: the status of epics and stories, and \
        what to do next. Start with `brief`, then list stories by `epic` or `status`.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = places::tracker(workspace, self.tracker.as_deref())?;
        let mut report = sprint::status(&workspace.snapshot, &place, self.since.as_deref())?;
        report.abridge();
        if let Some(id) = &self.epic {
            report.epics.retain(|epic| epic.id == *id);
            ensure!(!report.epics.is_empty(), "there is no epic `{id}`");
        }
        if let Some(status) = &self.status {
            keep_status(&mut report, status)?;
        }
        if self.brief {
            let mut answer = json!(report);
            let epics = answer["epics"].as_array_mut().into_iter().flatten();
            epics.filter_map(Value::as_object_mut).for_each(|it| _ = it.remove("stories"));
            Ok(answer)
        } else if self.status.is_some() || self.limit.is_some() || self.offset.is_some() {
            Ok(page(report, self.offset.unwrap_or(0), self.limit.map_or(PAGE, NonZeroUsize::get)))
        } else if self.epic.is_some() {
            Ok(json!(report))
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
    let mut answer = json!(report);
    answer["matching"] = count.into();
    answer["next_offset"] = (shown.end < count).then_some(shown.end).into();
    answer
}

/// Finished epics lose their lists of stories first, then those furthest ahead.
fn fitted(report: &Report) -> Value {
    let epics = &report.epics;
    let mut order: Vec<usize> = (0..epics.len()).rev().collect();
    order.sort_by_key(|&at| epics[at].done < epics[at].total);
    let mut answer = json!(report);
    for at in order {
        if size::fits(&answer) {
            break;
        }
        answer["epics"][at]["stories"] = json!([]);
        answer["epics"][at]["omitted"] = epics[at].stories.len().into();
        answer["note"] = "Some epics' stories are omitted for size; ask for one by `epic`.".into();
    }
    answer
}
