//! Changes a status in the tracker and in the story together.

pub mod rows;
mod wanted;

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

pub use self::wanted::{Wanted, words};
use super::{Side, pick, story_list};
use crate::language::{self, Id, Status};
use crate::project::{Edit, Plan, Snapshot, paths};
use crate::sprint::facts::Artifact;
use crate::sprint::facts::placeholders::FIRST_TASK;
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::model::{Sprint, Story, StoryText};
use crate::sprint::read::{Sources, StoryFile, Tracked, markdown, release};
use crate::syntax::lines;
use crate::syntax::markdown::Heading;
use crate::write::Outcome;

pub fn set(snapshot: &Snapshot, sources: &Sources, id: &str, status: &str) -> Result<Outcome> {
    let tracked = Tracked::of(snapshot, sources);
    if let Some(row) = other_row(&tracked, id) {
        return set_other(snapshot, &tracked, row, status);
    }
    let sprint = markdown::sprint(snapshot, sources);
    let index = sprint.find_story(id)?;
    let story = &sprint.stories[index];
    if story.number.is_none() && story.file.as_ref().is_some_and(StoryText::is_spec) {
        return story_list::set(&sprint, index, status);
    }
    let number = story
        .number
        .map(|_| pick::settled(snapshot, sources, story, &[Artifact::Story]))
        .transpose()?;
    let (id, wanted) = (&story.id, Wanted::read(snapshot, sources, status)?);
    let mut plan = Plan::default();
    if let Some((_, row)) = &story.key {
        rows::reword(&mut plan, &tracked, row, wanted.in_tracker());
    } else if let Some(id) = number.filter(|_| sources.tracker.is_some()) {
        plan = rows::add(snapshot, &tracked, id, &wanted)?;
    }
    let is_tracked = story.key.is_some() || !plan.is_empty();
    ensure!(
        is_tracked || story.file.is_some(),
        "story {id} has no file to keep its status in; start it first"
    );
    match &story.file {
        Some(file) if file.statuses.is_empty() && !is_tracked => {
            plan.edit(&file.document.path, first_status(file, sources, &wanted)?);
        }
        Some(file) => restate(&mut plan, file, sources, &wanted),
        None => {}
    }
    let word = if wanted.status == Status::Draft { "draft" } else { wanted.in_tracker() };
    let message = if plan.is_empty() {
        format!("Story {id} is `{word}` already")
    } else {
        format!("Set story {id} to `{word}`")
    };
    let mut outcome = Outcome { plan, message, show: None };
    rows::fit_epics(
        snapshot,
        &tracked,
        &number.map(|id| (id, wanted.status)).into_iter().collect(),
        &mut outcome,
    );
    // A story that is reopened waits for its prerequisites again.
    let is_reopened =
        story.status.is_some_and(Status::is_finished) && wanted.status == Status::InProgress;
    let read = if is_reopened { markdown::sprint_with_all_waits } else { markdown::sprint };
    let of_work = warnings(snapshot, &read(snapshot, sources), index, wanted.status);
    let unknown = unknown_to_bmad(snapshot, &sources.project, story, &wanted, is_tracked);
    let others = other_files(snapshot, &tracked, story, wanted.status);
    for warning in [of_work, unknown, others].concat() {
        outcome.message += &format!("\nWarning: {warning}");
    }
    Ok(outcome)
}

/// Adds to `outcome` what settles all drift in favour of one side.
pub fn settle(snapshot: &Snapshot, sources: &Sources, from: Side, outcome: &mut Outcome) {
    let tracked = Tracked::of(snapshot, sources);
    let (mut changed, mut told) = (BTreeMap::new(), String::new());
    for row in tracked.stories() {
        let Some((file, in_tracker)) = tracked.drift(snapshot, row) else { continue };
        let Some(own) = file.status() else { continue };
        let (old, new) = match from {
            Side::Tracker => {
                restate(&mut outcome.plan, &file, sources, &in_tracker.into());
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
}

/// A word that has the right meaning stays as the team wrote it.
fn restate(plan: &mut Plan, file: &StoryText, sources: &Sources, wanted: &Wanted) {
    // This is how a build leaves them: its spec done, and the key in review.
    let is_built =
        file.is_spec() && file.status() == Some(Status::Done) && sources.tracker.is_some();
    if is_built && wanted.status == Status::Review {
        return;
    }
    for stated in file.stated_words() {
        let written = &file.document.text()[stated.span];
        let word = match wanted.in_story(written, sources) {
            // The build that resumes a spec knows only its own words.
            word if word == "review" && file.is_spec() => "in-review".to_owned(),
            word if word == "backlog" && file.is_spec() => "draft".to_owned(),
            word => word,
        };
        if word != written && (stated.status != Some(wanted.status) || wanted.is_own_word()) {
            plan.edit(&file.document.path, file.reword(stated, wanted.status, &word));
        }
    }
}

fn first_status(file: &StoryText, sources: &Sources, wanted: &Wanted) -> Result<Edit> {
    let (text, name) = (file.document.text(), file.document.file_name());
    let title = file.record().title.with_context(|| format!("{name} has no `Status:` line"))?;
    let (gap, word) = (lines::ending(text).repeat(2), wanted.in_story("Draft", sources));
    Ok(Edit::insert(lines::line_at(text, title.span.start).end, format!("{gap}Status: {word}")))
}

/// The row of an epic or a retrospective.
fn other_row<'a>(tracked: &'a Tracked, typed: &str) -> Option<&'a Row> {
    let by_key = tracked.rows.iter().find(|it| tracked.text(it.key) == typed);
    let by_id = || {
        let id = Id::typed(typed).filter(|&it| !tracked.covers(it))?;
        tracked.row(id, Role::Epic)
    };
    by_key.or_else(by_id).filter(|it| it.role != Role::Story)
}

fn set_other(snapshot: &Snapshot, tracked: &Tracked, row: &Row, typed: &str) -> Result<Outcome> {
    let (key, usual) = (tracked.text(row.key), row.role.statuses());
    let wanted = Wanted::read(snapshot, &tracked.sources, typed).ok();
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
    Ok(outcome)
}

/// The files that pass for the story too, and are left with another status.
fn other_files(
    snapshot: &Snapshot,
    tracked: &Tracked,
    story: &Story,
    status: Status,
) -> Vec<String> {
    let Some((id, own)) = story.number.zip(story.path()) else { return Vec::new() };
    let project = &tracked.sources.project;
    let mut files = tracked.sources.candidates(snapshot, id);
    files.retain(|it| {
        it.document.path != own
            && it.record().title.is_some()
            && it.disagrees_with(status)
            && !paths::is_archived(project, &it.document.path)
            && tracked.row_of(snapshot, it).is_none()
    });
    let told = |it: &StoryFile| {
        let [own, other] = [own, &it.document.path].map(|path| paths::relative(path, project));
        format!("its file is {own}; {other} has that id too, and stays `{}`", it.word())
    };
    files.iter().map(told).collect()
}

/// What BMad will make of a word that is not its own.
fn unknown_to_bmad(
    snapshot: &Snapshot,
    project: &Utf8Path,
    story: &Story,
    wanted: &Wanted,
    is_tracked: bool,
) -> Vec<String> {
    let (word, mut warnings) = (wanted.in_tracker(), Vec::new());
    if Role::Story.statuses().contains(&word) {
        return warnings;
    }
    // The script came with `bmad-build`, which the manifest lists even if no skill is committed.
    let has_script = release::has_sprint_script(snapshot, project)
        || release::has_skill(snapshot, project, "bmad-build");
    if is_tracked && has_script {
        warnings.push(format!(
            "BMad's sprint planning does not know `{word}`, and will reset it; \
             to drop the story for good, remove it from the epics"
        ));
    }
    if word != "blocked" && story.file.as_ref().is_some_and(StoryText::is_spec) {
        warnings.push(format!("BMad's build will not resume a spec that is `{word}`"));
    }
    warnings
}

/// A spec's tasks need no boxes.
fn lacks_tasks(file: &StoryText) -> bool {
    let (record, document) = (file.record(), &file.document);
    let is_tasks = |heading: &Heading| language::occurs_in(|it| it.tasks, &heading.title);
    let has_any = record.has_ticked_tasks
        || !record.open_tasks.is_empty()
        || file.is_spec() && document.headings().iter().any(is_tasks);
    !has_any || document.text().contains(FIRST_TASK)
}

fn warnings(snapshot: &Snapshot, sprint: &Sprint, index: usize, status: Status) -> Vec<String> {
    let story = &sprint.stories[index];
    let mut warnings = Vec::new();
    if story.file.is_none() && (Status::Draft..Status::Done).contains(&status) {
        warnings.push("it has no file yet; `callsheet sprint start` writes one".to_owned());
    }
    if status == Status::Ready && story.file.as_ref().is_some_and(lacks_tasks) {
        warnings
            .push("it has no tasks yet, so a developer agent has nothing to work from".to_owned());
    }
    if status == Status::InProgress {
        warnings.extend(sprint.waiting(index));
    }
    if status != Status::Done {
        return warnings;
    }
    // What fails of its claims is for `verify` to say.
    if story.verdict(snapshot).as_deref() == Some("CONCERNS") {
        warnings.push("its gate is CONCERNS".to_owned());
    }
    warnings
}
