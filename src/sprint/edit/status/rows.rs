//! Changes statuses in a tracker, and keeps those of the epics right.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::Wanted;
use crate::language::{Id, Status};
use crate::project::{Edit, Plan, Snapshot};
use crate::sprint::edit::new_rows;
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::read::{Planned, Tracked, missing};
use crate::syntax::yaml;
use crate::write::Outcome;

/// Does nothing if the row has that word, or `plan` changes it already.
pub fn reword(plan: &mut Plan, tracked: &Tracked, row: &Row, word: &str) {
    let (path, word) = (tracked.sources.key(), yaml::scalar(word));
    let is_changed = plan.edits.get(path).into_iter().flatten().any(|it| it.span == row.value);
    if is_changed || tracked.text(row.value) == word {
        return;
    }
    let rest = tracked.document.as_ref().map_or("", |it| &it.text()[row.value.start..]);
    let edit = match rest.trim_start_matches(' ').strip_prefix(':') {
        Some(after) => Edit::insert(row.value.start + rest.len() - after.len(), format!(" {word}")),
        None => Edit::replace(row.value, word),
    };
    plan.edit(path, edit);
}

/// The plan that gives a story the row that it lacks; an empty one if it is not this tracker's.
pub fn add(snapshot: &Snapshot, tracked: &Tracked, id: Id, wanted: &Wanted) -> Result<Plan> {
    let mut stories = missing::stories(snapshot, tracked);
    stories.retain(|it| it.id == id);
    let Some(story) = stories.first_mut() else { return Ok(Plan::default()) };
    story.status = Some(wanted.status);
    let mut rows = missing::rows_for(tracked, &stories, BTreeSet::new());
    for row in rows.iter_mut().filter(|it| it.role == Role::Story) {
        row.status = yaml::scalar(wanted.in_tracker());
    }
    new_rows::plan(tracked, &rows).with_context(|| new_rows::refusal(tracked))
}

/// Moves on or back each epic in which a story gets one of the `changed` statuses.
pub fn fit_epics(
    snapshot: &Snapshot,
    tracked: &Tracked,
    changed: &BTreeMap<Id, Status>,
    outcome: &mut Outcome,
) {
    let epic_of = |id: Id| tracked.row(id, Role::Story).map_or(id.epic(), |it| it.epic);
    let epics: BTreeSet<_> = changed.keys().map(|&it| epic_of(it)).collect();
    for epic in epics.into_iter().filter_map(|it| tracked.row(it, Role::Epic)) {
        let planned = Planned::of(snapshot, &tracked.sources);
        let untracked = planned.stories.values().filter(|it| it.is_binding).map(|it| &it.item);
        let mut statuses: BTreeMap<_, _> = untracked
            .filter(|it| !tracked.covers(it.id))
            .map(|it| (it.id, it.status.or(Some(Status::Backlog))))
            .chain(tracked.stories().map(|it| (it.id, it.status)))
            .chain(changed.iter().map(|(&id, &status)| (id, Some(status))))
            .collect();
        statuses.retain(|&id, status| {
            epic_of(id) == epic.id && !status.is_some_and(Status::is_shelved)
        });
        // A status that is not understood is no ground to move its epic.
        let are_all = |status| statuses.values().all(|it| it.or(epic.status) == Some(status));
        let fitting = if are_all(Status::Done) {
            Status::Done
        } else if are_all(Status::Backlog) {
            Status::Backlog
        } else {
            Status::InProgress
        };
        // The first story's file opens an epic, though that story is still in the backlog.
        let is_drafted = || statuses.keys().any(|&id| tracked.file(snapshot, id).is_some());
        let fitting =
            if fitting == Status::Backlog && is_drafted() { Status::InProgress } else { fitting };
        if !statuses.is_empty() && epic.status.is_some_and(|it| !it.is_aside() && it != fitting) {
            reword(&mut outcome.plan, tracked, epic, fitting.name());
            outcome.message += &format!("\nEpic {} is now `{}`", epic.id, fitting.name());
        }
    }
}
