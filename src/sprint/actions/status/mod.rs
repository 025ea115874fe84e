//! Changes a status in the tracker and in the story together.

pub mod rows;
mod wanted;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

pub use self::wanted::{Wanted, words};
use super::pick::{self, Picked};
use super::renumber;
use crate::language::Status;
use crate::project::{Edit, Plan, Snapshot};
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::read::{Product, StoryFile, Tracked};
use crate::sprint::tracker::{Board, Side};
use crate::syntax::lines;
use crate::write::Outcome;

pub fn set(snapshot: &Snapshot, product: &Product, id: &str, status: &str) -> Result<Outcome> {
    let tracked = Tracked::of(snapshot, product);
    if let Some(row) = other_row(&tracked, id) {
        return set_other(snapshot, &tracked, row, status);
    }
    let story = pick::story(snapshot, product, id)?;
    let (id, wanted) = (story.id, Wanted::read(snapshot, product, status)?);
    let mut plan = Plan::default();
    if let Some(row) = &story.row {
        rows::reword(&mut plan, &tracked, row, wanted.in_tracker());
    } else if product.tracker.is_some() {
        plan = rows::add(snapshot, &tracked, id, &wanted)?;
    }
    let is_tracked = story.row.is_some() || !plan.is_empty();
    ensure!(
        is_tracked || story.file.is_some(),
        "story {id} has no file to keep its status in; start it first"
    );
    match &story.file {
        Some(file) if file.statuses.is_empty() && !is_tracked => {
            plan.edit(&file.document.path, first_status(file, product, &wanted)?);
        }
        Some(file) => restate(&mut plan, file, product, &wanted),
        None => {}
    }
    let word = if wanted.status == Status::Draft { "draft" } else { wanted.in_tracker() };
    let message = if plan.is_empty() {
        format!("Story {id} is `{word}` already")
    } else {
        format!("Set story {id} to `{word}`")
    };
    let mut outcome = Outcome { plan, message, show: None };
    rows::fit_epics(snapshot, &tracked, &[(id, wanted.status)].into(), &mut outcome);
    for warning in warnings(snapshot, product, &story, wanted.status) {
        outcome.message += &format!("\nWarning: {warning}");
    }
    outcome.plan.confined_to = Some(product.project.clone());
    Ok(outcome)
}

/// Adds to `outcome` what settles all drift in favour of one side.
pub fn settle(snapshot: &Snapshot, product: &Product, from: Side, outcome: &mut Outcome) {
    let tracked = Tracked::of(snapshot, product);
    let (mut changed, mut told) = (BTreeMap::new(), String::new());
    for row in tracked.stories() {
        let Some((file, in_tracker)) = tracked.drift(snapshot, row) else { continue };
        let Some(own) = file.status() else { continue };
        let (old, new) = match from {
            Side::Tracker => {
                restate(&mut outcome.plan, &file, product, &in_tracker.into());
                (own, in_tracker)
            }
            Side::Stories => {
                rows::reword(&mut outcome.plan, &tracked, row, Wanted::from(own).in_tracker());
                (in_tracker, own)
            }
        };
        changed.insert(row.id, new);
        told += &format!("\n  {}: {} → {}", row.id, old.name(), new.name());
    }
    outcome.message += &match from {
        _ if told.is_empty() => "\nThe tracker and the stories agree".to_owned(),
        Side::Tracker => format!("\nChanged in the stories:{told}"),
        Side::Stories => format!("\nChanged in the tracker:{told}"),
    };
    rows::fit_epics(snapshot, &tracked, &changed, outcome);
    outcome.plan.confined_to = Some(product.project.clone());
}

/// A word that has the right meaning stays as the team wrote it.
fn restate(plan: &mut Plan, file: &StoryFile, product: &Product, wanted: &Wanted) {
    for stated in file.stated_words() {
        let written = &file.document.text()[stated.span];
        let word = match wanted.in_story(written, product) {
            // The build that resumes a spec knows only its own word.
            word if word == "review" && file.is_spec() => "in-review".to_owned(),
            word => word,
        };
        if word != written && (stated.status != Some(wanted.status) || wanted.is_own_word()) {
            plan.edit(&file.document.path, Edit::replace(stated.span, word));
        }
    }
}

fn first_status(file: &StoryFile, product: &Product, wanted: &Wanted) -> Result<Edit> {
    let (text, name) = (file.document.text(), file.document.file_name());
    let title = file.story().title.with_context(|| format!("{name} has no `Status:` line"))?;
    let (gap, word) = (lines::ending(text).repeat(2), wanted.in_story("Draft", product));
    Ok(Edit::insert(lines::line_at(text, title.span.start).end, format!("{gap}Status: {word}")))
}

/// The row of an epic or a retrospective.
fn other_row<'a>(tracked: &'a Tracked, typed: &str) -> Option<&'a Row> {
    let by_key = tracked.rows.iter().find(|it| tracked.text(it.key) == typed);
    let by_id = || {
        let id = renumber::parse(typed).ok().filter(|&it| !tracked.covers(it))?;
        tracked.row(id, Role::Epic)
    };
    by_key.or_else(by_id).filter(|it| it.role != Role::Story)
}

fn set_other(snapshot: &Snapshot, tracked: &Tracked, row: &Row, typed: &str) -> Result<Outcome> {
    super::readable::ensure_sprint(snapshot, &tracked.product)?;
    let (key, usual) = (tracked.text(row.key), row.role.statuses());
    let wanted = Wanted::read(snapshot, &tracked.product, typed).ok();
    let word = wanted.as_ref().map_or(typed, Wanted::in_tracker);
    let is_allowed = usual.contains(&word) || wanted.as_ref().is_some_and(Wanted::is_own_word);
    ensure!(is_allowed, "{key} cannot be `{typed}`; its statuses are {}", usual.join(", "));
    let mut outcome = Outcome { message: format!("Set {key} to `{word}`"), ..Outcome::default() };
    rows::reword(&mut outcome.plan, tracked, row, word);
    let is_open = |it: &&Row| !it.status.is_some_and(|it| it.is_finished() || it.is_shelved());
    if let Some(open) = tracked.stories().filter(|it| it.epic == row.id).find(is_open)
        && (row.role, word) == (Role::Epic, "done")
    {
        outcome.message += &format!("\nWarning: story {} is not finished", open.id);
    }
    outcome.plan.confined_to = Some(tracked.product.project.clone());
    Ok(outcome)
}

fn warnings(snapshot: &Snapshot, product: &Product, story: &Picked, status: Status) -> Vec<String> {
    let mut warnings = Vec::new();
    if story.file.is_none() && (Status::Draft..Status::Done).contains(&status) {
        warnings.push("it has no file yet; `callsheet sprint start` writes one".to_owned());
    }
    if status == Status::InProgress {
        warnings.extend(Board::of(snapshot, product).waiting(&story.id.to_string()));
    }
    if status != Status::Done {
        return warnings;
    }
    match story.file.as_ref().map_or(0, |it| it.story().open_tasks.len()) {
        0 => {}
        1 => warnings.push("1 task is still open".to_owned()),
        count => warnings.push(format!("{count} tasks are still open")),
    }
    let gate = product.gate(story.id).and_then(|path| snapshot.document(path));
    let quoted = story.file.as_ref().and_then(|it| Some(&it.document.text()[it.story().verdict?]));
    let verdict = gate.as_ref().and_then(|it| it.facts.root().text_at(&["gate"])).or(quoted);
    if let Some(verdict @ ("FAIL" | "CONCERNS")) = verdict {
        warnings.push(format!("its gate is {verdict}"));
    }
    warnings
}
