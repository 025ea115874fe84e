//! Adds what the tracker lacks. It only ever inserts lines.

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use crate::actions::Outcome;
use crate::bmad::artifacts::facts::tracker::{Role, STATUSES};
use crate::bmad::artifacts::{Folders, NewRow, Tracked};
use crate::project::{NewFile, Plan, Snapshot, paths};
use crate::syntax::yaml;

pub fn sync(snapshot: &Snapshot, folder: &Utf8Path) -> Result<Outcome> {
    let sprint = super::super::sprint_at(snapshot, folder)?;
    super::ensure_readable(snapshot, &sprint)?;
    let (tracked, path) = (Tracked::of(snapshot, &sprint), sprint.tracker_path(snapshot));
    let (rows, name) =
        (tracked.missing(snapshot, &sprint), paths::relative(&path, &sprint.project));
    let count =
        |role, one: &str, many: &str| match rows.iter().filter(|row| row.role == role).count() {
            1 => format!("1 {one}"),
            count => format!("{count} {many}"),
        };
    let added = format!(
        "{} and {}",
        count(Role::Epic, "epic", "epics"),
        count(Role::Story, "story", "stories")
    );
    let (plan, mut message) = if sprint.tracker.is_none() {
        if let Some(outside) = &Folders::of(snapshot, &sprint.project).outside {
            bail!("the configuration keeps the stories in {outside}, which is outside the project");
        }
        ensure!(
            !rows.is_empty(),
            "there is nothing to track: no epics file has a heading like `Story 1.1: Title`"
        );
        let file = NewFile::new(path.clone(), new_tracker(&sprint.project, &path, &rows));
        (Plan::creating(file, &sprint.project), format!("Wrote {name} with {added}"))
    } else if rows.is_empty() {
        (Plan::default(), format!("{name} already has every epic and story"))
    } else {
        let edits = tracked.insertions(&rows).with_context(|| {
            format!("cannot add to {name}: it needs a `{STATUSES}:` line with one `key: status` on each line below it")
        })?;
        (
            Plan { edits: [(path.clone(), edits)].into(), ..Plan::default() },
            format!("Added {added} to {name}"),
        )
    };
    let is_ahead = |row: &&NewRow| {
        let file = sprint
            .story(snapshot, row.id)
            .filter(|_| row.role == Role::Story && row.status == "backlog");
        file.is_some_and(|it| it.disagrees_with(crate::bmad::artifacts::facts::Status::Backlog))
    };
    let ahead: Vec<_> = rows.iter().filter(is_ahead).map(|row| row.id.to_string()).collect();
    if !ahead.is_empty() {
        message += &format!(
            ". Added as backlog, but further along in their own files: {}",
            ahead.join(", ")
        );
    }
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
