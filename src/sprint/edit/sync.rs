//! Gives a sprint its first `sprint-status.yaml`, or adds what that lacks.

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use super::{Side, new_rows, status};
use crate::language::Id;
use crate::links::{Folders, TRACKER};
use crate::project::{NewFile, Plan, Snapshot, paths};
use crate::sprint::facts::tracker::{Role, STATUSES};
use crate::sprint::read::missing::{self, NewRow};
use crate::sprint::read::{Sources, Tracked, markdown, unread};
use crate::syntax::yaml;
use crate::write::Outcome;

pub fn sync(snapshot: &Snapshot, sources: &Sources, from: Option<Side>) -> Result<Outcome> {
    let (tracked, sprint) = (Tracked::of(snapshot, sources), markdown::sprint(snapshot, sources));
    let unread = unread::in_markdown(snapshot, sources, &sprint);
    let rows = missing::rows(snapshot, &tracked);
    let is_new = |id: &Id| rows.iter().any(|row| row.role == Role::Story && row.id == *id);
    if let Some(doubt) = unread.iter().find(|it| it.doubtful.iter().any(is_new)) {
        bail!("{doubt}");
    }
    // Keys of the team's own are left alone, unless nothing else is there.
    let is_all_read = unread.iter().all(|it| it.place.is_none())
        && (unread.is_empty() || !sprint.stories.is_empty());
    let mut outcome = match &sources.tracker {
        Some(_) => add_missing(&tracked, &rows, is_all_read)?,
        None => {
            ensure!(from.is_none(), "there is no tracker for the stories to disagree with");
            first_tracker(snapshot, sources, &rows)?
        }
    };
    let unknown = missing::stories(snapshot, &tracked).into_iter().filter(|it| it.status.is_none());
    let unknown: Vec<_> = unknown.map(|story| story.id.to_string()).collect();
    if !unknown.is_empty() {
        outcome.message += &format!(
            "\nLeft out until their status is a usual one, or declared in callsheet.toml: {}",
            unknown.join(", ")
        );
    }
    if !is_all_read {
        outcome.message +=
            "\nSome of the plans or stories were not read; `callsheet sprint status` names them";
    }
    if let Some(from) = from {
        status::settle(snapshot, sources, from, &mut outcome);
    }
    Ok(outcome)
}

fn add_missing(tracked: &Tracked, rows: &[NewRow], is_all_read: bool) -> Result<Outcome> {
    let path = tracked.sources.key();
    let name = paths::relative(path, &tracked.sources.project);
    let mut outcome = Outcome { show: Some(path.to_owned()), ..Outcome::default() };
    outcome.message = match rows {
        [] if is_all_read => format!("{name} already has every epic and story"),
        [] => format!("Added nothing to {name}"),
        _ => {
            outcome.plan =
                new_rows::plan(tracked, rows).with_context(|| new_rows::refusal(tracked))?;
            format!(
                "Added {} to {name}{}",
                missing::counted(rows),
                new_rows::reopenings(tracked, rows)
            )
        }
    };
    Ok(outcome)
}

fn first_tracker(snapshot: &Snapshot, sources: &Sources, rows: &[NewRow]) -> Result<Outcome> {
    let project = &sources.project;
    let folders = Folders::of(snapshot, project);
    if let Some(outside) = &folders.outside {
        bail!("the configuration keeps the stories in {outside}, which is outside the project");
    }
    ensure!(
        !rows.is_empty(),
        "there is nothing to track: no epics file has a heading like `Story 1.1: Title`"
    );
    let path = folders.implementation.join(TRACKER);
    let message =
        format!("Wrote {} with {}", paths::relative(&path, project), missing::counted(rows));
    let plan = Plan::creating(NewFile::new(path.clone(), new_tracker(project, &path, rows)));
    Ok(Outcome { plan, message, show: Some(path) })
}

fn new_tracker(project: &Utf8Path, path: &Utf8Path, rows: &[NewRow]) -> String {
    let now = jiff::ZonedDateTime::now().strftime("%m-%d-%Y %H:%M").to_string();
    let name = yaml::scalar(project.file_name().unwrap_or("project"));
    let stories = yaml::scalar(&paths::relative(path.parent().unwrap_or(project), project));
    let mut text = String::new();
    for (label, role) in
        [("Epics", Role::Epic), ("Stories", Role::Story), ("Retrospectives", Role::Retrospective)]
    {
        text += &format!("# {label}: {}\n", role.statuses().join(", "));
    }
    text += &format!("\ngenerated: {now}\nlast_updated: {now}\nproject: {name}\n");
    text += &format!("tracking_system: file-system\nstory_location: {stories}\n\n{STATUSES}:\n");
    for (index, row) in rows.iter().enumerate() {
        let gap = if index > 0 && row.role == Role::Epic { "\n" } else { "" };
        text += &format!("{gap}  {}\n", row.line());
    }
    text
}
