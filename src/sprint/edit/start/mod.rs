//! Writes a story's first draft: the project's template, filled with what the epics say.

mod parts;
mod skeleton;

use anyhow::{Context, Result, bail};
use camino::Utf8Path;

use self::parts::Parts;
use super::status::rows;
use super::{UNTITLED, file_name, pick};
use crate::language::{Id, Status};
use crate::method::create_doc::{self, Request};
use crate::project::{Edit, NewFile, Plan, Snapshot, paths};
use crate::sprint::facts::Artifact;
use crate::sprint::model::{Sprint, Story};
use crate::sprint::read::{Planned, Sources, Tracked, missing};
use crate::syntax::lines;
use crate::write::Outcome;

pub fn start(
    snapshot: &Snapshot,
    sources: &Sources,
    sprint: &Sprint,
    index: usize,
) -> Result<Outcome> {
    let Story { key, file, .. } = &sprint.stories[index];
    if let Some(file) = file {
        let name = paths::relative(&file.document.path, &sources.project);
        bail!("story {} has a file already: {name}", sprint.stories[index].id);
    }
    let id = pick::settled(
        snapshot,
        sources,
        &sprint.stories[index],
        &[Artifact::Epics, Artifact::Story],
    )?;
    let (row, entry) = (
        key.as_ref().map(|(_, row)| row),
        Planned::of(snapshot, sources).stories.get(&id).cloned(),
    );
    let (tracked, project) = (Tracked::of(snapshot, sources), &sources.project);

    let from_key = row.as_ref().map(|it| tracked.slug(it).replace('-', " "));
    let mut title = entry.as_ref().map(|it| it.title().to_owned()).or(from_key).unwrap_or_default();
    // A title is read without its last stars, which may close an emphasis inside it.
    if title.matches('*').count() == 1 && title.contains(" *") && !title.contains("* ") {
        title.push('*');
    }
    let title = if title.trim().is_empty() { UNTITLED } else { title.trim() };

    let mut plan = Plan::default();
    let key = match &row {
        // The story has been given its title since it was inserted.
        Some(row) if tracked.slug(row).trim_matches('-') == missing::slug(UNTITLED) => {
            let key = file_name::like(tracked.text(row.key), id, id, title);
            key.inspect(|key| plan.edit(sources.key(), Edit::replace(row.key, key)))
        }
        Some(row) => Some(tracked.text(row.key).to_owned()),
        None if sources.tracker.is_some() => {
            plan = rows::add(snapshot, &tracked, id, &Status::Draft.into())?;
            missing::stories(snapshot, &tracked).into_iter().find(|it| it.id == id).map(|it| it.key)
        }
        None => None,
    };
    let path = file_name::path(snapshot, sources, id, title, key.as_deref())?;
    let name = paths::relative(&path, project);
    if snapshot.entry(&path).is_some() {
        bail!("{name} is there already, and is not read as story {id}; move it or give it a title");
    }

    // Work that the tracker shows as begun is not set back.
    let tracked_status = row.and_then(|it| it.status);
    let status = tracked_status.filter(|&it| it > Status::Ready).unwrap_or(Status::Draft);
    let folder = path.parent().unwrap_or(project);
    let parts = entry.as_ref().map(|it| Parts::of(it, folder)).unwrap_or_default();
    plan.creates.push(draft(snapshot, sources, &path, (id, title), status, &parts)?);

    let message = format!("Wrote {name} for story {id}, as `{}`", status.name());
    let mut outcome = Outcome { plan, message, show: Some(path) };
    rows::fit_epics(snapshot, &tracked, &[(id, status)].into(), &mut outcome);
    if parts.criteria.is_empty() {
        outcome.message += "\nWarning: the epics give it no acceptance criteria";
    }

    Ok(outcome)
}

/// The file of a story that no plan tells of, which is then all that there is of it.
pub fn unplanned(
    snapshot: &Snapshot,
    sources: &Sources,
    (id, title): (Id, &str),
    key: Option<&str>,
) -> Result<NewFile> {
    let path = file_name::path(snapshot, sources, id, title, key)?;
    draft(snapshot, sources, &path, (id, title), Status::Draft, &Parts::default())
}

fn draft(
    snapshot: &Snapshot,
    sources: &Sources,
    path: &Utf8Path,
    (id, title): (Id, &str),
    status: Status,
    parts: &Parts,
) -> Result<NewFile> {
    let template = render(snapshot, &sources.project, path, id, title)?;
    let text = skeleton::fill(&template.replace("\r\n", "\n"), id, title, status, parts);
    let plan = sources.plans.first().and_then(|it| snapshot.source(it).ok());
    let newline = lines::ending(plan.as_ref().map_or(&template, |it| &it.text));
    Ok(NewFile::new(path.to_owned(), text.replace('\n', newline)))
}

fn render(
    snapshot: &Snapshot,
    project: &Utf8Path,
    path: &Utf8Path,
    id: Id,
    title: &str,
) -> Result<String> {
    let id = id.to_string();
    let (epic, story) = id.split_once('.').unwrap_or_default();
    let values = [
        ("epic_num", epic),
        ("epic_number", epic),
        ("story_num", story),
        ("story_number", story),
        ("story_id", &id),
        ("story_key", path.file_stem().unwrap_or_default()),
        ("story_title", title),
        ("story_title_short", title),
    ];
    let request = Request {
        template: "story".to_owned(),
        folder: project.to_owned(),
        output: Some(path.to_owned()),
        values: values.map(|(key, value)| (key.to_owned(), value.to_owned())).into(),
        // Only the text is taken, and the writer guards the path.
        force: true,
        ..Request::default()
    };
    let file = create_doc::plan(snapshot, &request)?.plan.creates.pop();
    Ok(file.context("the story template gave no document")?.text)
}
