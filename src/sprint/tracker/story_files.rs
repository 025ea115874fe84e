//! No tracker: each story keeps its status in its own file, as in v4.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use camino::Utf8Path;

use super::missing::{self, NewRow};
use super::{Board, Epic, Story};
use crate::language::{Id, Status};
use crate::links::{Folders, TRACKER};
use crate::project::{NewFile, Plan, Snapshot, paths};
use crate::sprint::facts::tracker::{Role, STATUSES};
use crate::sprint::read::{Planned, Product, Tracked};
use crate::syntax::yaml;
use crate::write::Outcome;

/// Writes a first `sprint-status.yaml`.
pub(super) fn start_tracker(snapshot: &Snapshot, product: &Product) -> Result<Outcome> {
    let project = &product.project;
    let folders = Folders::of(snapshot, project);
    if let Some(outside) = &folders.outside {
        bail!("the configuration keeps the stories in {outside}, which is outside the project");
    }
    let tracked = Tracked::of(snapshot, product);
    let rows = missing::rows(snapshot, &tracked);
    ensure!(
        !rows.is_empty(),
        "there is nothing to track: no epics file has a heading like `Story 1.1: Title`"
    );
    let path = folders.implementation.join(TRACKER);
    let (name, left) = (paths::relative(&path, project), missing::left_out(snapshot, &tracked));
    let message = format!("Wrote {name} with {}{left}", missing::counted(&rows));
    let plan =
        Plan::creating(NewFile::new(path.clone(), new_tracker(project, &path, &rows)), project);
    Ok(Outcome { plan, message, show: Some(path) })
}

pub(super) fn board(snapshot: &Snapshot, product: &Product) -> Board {
    let planned = Planned::of(snapshot, product);
    let mut stories = Vec::new();
    for id in product.named_ids() {
        let files = product.stories(snapshot, id);
        for file in &files {
            let written = file.stated().map_or("", |it| &file.document.text()[it.span]);
            let path = paths::relative(&file.document.path, &product.project);
            let story = Story::new(id, file.title(), file.standing(), written);
            stories.push((id, Story { file: Some(path), ..story }));
        }
    }
    // A story that was split lives on in its parts.
    let started: BTreeSet<Id> = stories.iter().flat_map(|(id, _)| id.lineage()).collect();
    let waiting =
        planned.stories.values().filter(|it| it.is_binding && !started.contains(&it.item.id));
    for entry in waiting.chain(&planned.namesakes) {
        let status = entry.item.status.or(Some(Status::Backlog));
        stories.push((entry.item.id, Story::new(entry.item.id, entry.title(), status, "")));
    }
    stories.sort_by_key(|(id, _)| *id);
    let headings = planned.epics.iter().filter(|(_, it)| it.is_binding);
    let mut epics: BTreeMap<_, _> = headings.map(|(id, _)| (id.epic(), Epic::default())).collect();
    for (id, story) in stories {
        epics.entry(id.epic()).or_default().add(story);
    }
    let titled = |(id, epic): (Id, Epic)| Epic {
        id: id.to_string(),
        title: planned.epic_title(id).unwrap_or_default().to_owned(),
        ..epic
    };
    Board::new(snapshot, product, epics.into_iter().map(titled).collect())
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
