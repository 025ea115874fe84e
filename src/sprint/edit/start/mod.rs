//! Writes a story's first draft: a spec or the project's template, with all that the epics say.

mod parts;
mod skeleton;

use anyhow::{Context, Result, bail};
use camino::Utf8Path;

use self::parts::Parts;
use super::status::rows;
use super::{UNTITLED, file_name, pick, spec};
use crate::language::{Id, Status};
use crate::method::create_doc::{self, Request};
use crate::project::{Edit, NewFile, Plan, Snapshot, paths};
use crate::sprint::facts::Artifact;
use crate::sprint::model::{Sprint, Story};
use crate::sprint::read::likeness::{self, Likeness};
use crate::sprint::read::{Planned, Sources, Tracked, lineage, missing};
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
    let is_spec = spec::is_usual(snapshot, sprint);
    let path_of = if is_spec { file_name::of_spec } else { file_name::path };
    let path = path_of(snapshot, sources, id, title, key.as_deref())?;
    let name = paths::relative(&path, project);
    if snapshot.entry(&path).is_some() {
        bail!("{name} is there already, and is not read as story {id}; move it or give it a title");
    }

    // Work that the tracker shows as begun is not set back.
    let tracked_status = row.and_then(|it| it.status);
    let status = tracked_status.filter(|&it| it > Status::Ready).unwrap_or(Status::Draft);
    let folder = path.parent().unwrap_or(project);
    let mut body = entry.as_ref().map(|it| parts::body(it, folder)).unwrap_or_default();
    let mut parts = Parts::of(&body);
    if parts.criteria.is_empty()
        && let Some((parent, criteria)) = inherited_criteria(snapshot, sources, id, folder)
    {
        body += &format!("\n\n**Acceptance Criteria (of story {parent}):**\n\n{criteria}");
        parts.criteria = criteria;
    }
    plan.creates.push(if is_spec {
        let intent = format!("Story {id}: {title}\n\n{}", body.trim_start_matches('\n'));
        new_file(snapshot, sources, &path, &spec::text(title, status, intent.trim_end()))
    } else {
        draft(snapshot, sources, &path, (id, title), status, &parts)?
    });

    let message = format!("Wrote {name} for story {id}, as `{}`", status.name());
    let mut outcome = Outcome { plan, message, show: Some(path) };
    if let Some(row) = row.filter(|it| it.status == Some(Status::Ready) && !is_spec) {
        rows::reword(&mut outcome.plan, &tracked, row, "backlog");
        outcome.message += "\nIts key is `backlog` again, so that no developer takes up a draft";
    }
    rows::fit_epics(snapshot, &tracked, &[(id, status)].into(), &mut outcome);
    if parts.criteria.is_empty() {
        outcome.message += "\nWarning: the epics give it no acceptance criteria";
    }
    if let Some(row) = row.filter(|it| likeness::of(tracked.slug(it), title) == Likeness::Different)
    {
        let key = tracked.text(row.key);
        outcome.message += &format!(
            "\nWarning: the key is `{key}`, but the epics have \"{title}\". If that is other work, \
             delete the file and correct one of them"
        );
    }
    if is_spec && status < Status::Review {
        outcome.message += &spec::next_step(snapshot, project, &name);
    } else if status == Status::Draft {
        outcome.message += &next_step(id, file_name::is_v4(snapshot, project));
    }
    Ok(outcome)
}

fn next_step(id: Id, is_v4: bool) -> String {
    let (check, or) = if is_v4 {
        ("have the po agent run *validate-story-draft, and ", "")
    } else {
        ("", "\nBMad's create-story can do that too, but writes the file afresh")
    };
    format!(
        "\nNext: add tasks and dev notes from `callsheet context {id}`; then {check}run \
         `callsheet sprint set {id} ready-for-dev`{or}"
    )
}

/// Those of the nearest story that it was split from and that has any.
fn inherited_criteria(
    snapshot: &Snapshot,
    sources: &Sources,
    id: Id,
    folder: &Utf8Path,
) -> Option<(Id, String)> {
    lineage::parents(snapshot, sources, id).into_iter().find_map(|(parent, place)| {
        let text = parts::copied(&*snapshot.document(&place.path)?, place.span?, folder);
        Some((parent, Parts::of(&text).criteria)).filter(|(_, criteria)| !criteria.is_empty())
    })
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
    let is_tracked = sources.tracker.is_some();
    let text =
        skeleton::fill(&template.replace("\r\n", "\n"), (id, title), status, parts, is_tracked);
    Ok(new_file(snapshot, sources, path, &text))
}

/// With the line ends of the plans.
fn new_file(snapshot: &Snapshot, sources: &Sources, path: &Utf8Path, text: &str) -> NewFile {
    let model =
        sources.plans.iter().chain(&sources.tracker).find_map(|it| snapshot.source(it).ok());
    NewFile::new(
        path.to_owned(),
        text.replace('\n', model.map_or("\n", |it| lines::ending(&it.text))),
    )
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
