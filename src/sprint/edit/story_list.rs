//! Changes a `stories.yaml` and its build specs. The list is in the order of work, so a new story
//! takes a new id and moves no other.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use serde_json::json;

use super::spec;
use crate::language::{self, Status, prose};
use crate::project::{Document, Edit, NewFile, Plan, Snapshot, paths};
use crate::sprint::model::{Sprint, Story};
use crate::sprint::read::story_list::{lines_of, spec_folder};
use crate::sprint::read::{Catalog, missing};
use crate::syntax::data::Node;
use crate::syntax::{Span, lines, yaml};
use crate::write::Outcome;

/// The words that BMad's build knows in a spec.
pub const STATUSES: [(Status, &str); 6] = [
    (Status::Draft, "draft"),
    (Status::Ready, "ready-for-dev"),
    (Status::InProgress, "in-progress"),
    (Status::Review, "in-review"),
    (Status::Done, "done"),
    (Status::Blocked, "blocked"),
];

/// Sets a status that only the story's own spec holds.
pub fn set(sprint: &Sprint, index: usize, typed: &str) -> Result<Outcome> {
    let Story { id, file, .. } = &sprint.stories[index];
    let wanted = STATUSES.into_iter().find(|(status, _)| Status::meant_by(typed) == Some(*status));
    let (status, word) = wanted.with_context(|| {
        format!(
            "the status of a spec is one of {}, not `{typed}`",
            STATUSES.map(|(_, word)| word).join(", ")
        )
    })?;
    let spec = file
        .as_ref()
        .with_context(|| format!("story {id} has no file to keep its status in; start it first"))?;
    ensure!(!spec.statuses.is_empty(), "{} has no `status`", spec.document.file_name());
    let mut plan = Plan::default();
    for stated in spec.stated_words().filter(|it| it.status != Some(status)) {
        plan.edit(&spec.document.path, spec.reword(stated, status, word));
    }
    let message = if plan.is_empty() {
        format!("Story {id} is `{word}` already")
    } else {
        format!("Set story {id} to `{word}`")
    };
    Ok(Outcome { plan, message, show: None })
}

/// Writes a draft spec, which BMad's build resumes. It goes where the other stories' specs are.
pub fn start(
    snapshot: &Snapshot,
    list: &Utf8Path,
    sprint: &Sprint,
    index: usize,
) -> Result<Outcome> {
    let (Story { id, title, file, .. }, project) = (&sprint.stories[index], &sprint.project);
    if let Some(file) = file {
        bail!("story {id} has a file already: {}", paths::relative(&file.document.path, project));
    }
    ensure_id(id)?;
    let document = read(snapshot, list)?;
    let name = format!("{id}-{}.md", missing::slug(title));
    let model = sprint.stories.iter().filter(|it| it.is_counted()).find_map(Story::path);
    let path = match model.filter(|path| !path.starts_with(spec_folder(list))) {
        Some(model) => model.with_file_name(format!("spec-{name}")),
        None => spec_folder(list).join(name),
    };
    let intent = item(&document, id)?.text_at(&["description"]).unwrap_or(title).trim();
    let (text, name) = (spec::text(title, Status::Draft, intent), paths::relative(&path, project));
    let next = spec::next_step(snapshot, project, &name);
    let message = format!("Wrote {name} for story {id}, as `draft`{next}");
    let file = NewFile::new(path.clone(), text.replace('\n', lines::ending(document.text())));
    Ok(Outcome { plan: Plan::creating(file), message, show: Some(path) })
}

/// Before the story `id`, under a new id; or at the end, if `id` is free.
pub fn insert(
    snapshot: &Snapshot,
    list: &Utf8Path,
    sprint: &Sprint,
    id: &str,
    title: &str,
) -> Result<Outcome> {
    let document = read(snapshot, list)?;
    let listed: Vec<_> = sprint.stories.iter().filter(|it| it.is_counted()).collect();
    let taken = listed.iter().position(|story| story.id == id);
    let new_id = match taken {
        Some(_) => first_free(snapshot, list, sprint).to_string(),
        None => ensure_unused(snapshot, list, sprint, id, None)?.to_owned(),
    };
    let previous = listed[..taken.unwrap_or(listed.len())].last().copied();
    let plan = add(&document, previous, &[(new_id.clone(), title)])?;
    let place = if taken.is_some() { format!("before {id}") } else { "at the end".to_owned() };
    Ok(Outcome {
        plan,
        message: format!("Added story {new_id} {place}"),
        show: Some(list.to_owned()),
    })
}

pub fn split(
    snapshot: &Snapshot,
    list: &Utf8Path,
    sprint: &Sprint,
    index: usize,
    titles: &[String],
) -> Result<Outcome> {
    let (document, story) = (read(snapshot, list)?, &sprint.stories[index]);
    let (node, (own, parts)) =
        (item(&document, &story.id)?, titles.split_at(usize::from(titles.len() > 1)));
    let new: Vec<_> = (first_free(snapshot, list, sprint)..)
        .zip(parts)
        .map(|(id, title)| (id.to_string(), title.as_str()))
        .collect();
    let mut plan = add(&document, Some(story), &new)?;
    if let ([title], Some(old)) = (own, node.get("title")) {
        let span = Span::of(document.text(), document.text()[old.span].trim_end());
        plan.edits
            .entry(list.to_owned())
            .or_default()
            .insert(0, Edit::replace(span, yaml::scalar(title)));
    }
    let ids: Vec<_> = new.into_iter().map(|(id, _)| id).collect();
    let message = format!("Split story {0} into {0} and {1}", story.id, ids.join(", "));
    Ok(Outcome { plan, message, show: Some(list.to_owned()) })
}

pub fn renumber(
    snapshot: &Snapshot,
    list: &Utf8Path,
    sprint: &Sprint,
    from: &str,
    to: &str,
) -> Result<Outcome> {
    let (document, story) = (read(snapshot, list)?, &sprint.stories[sprint.find_story(from)?]);
    ensure!(story.file.is_none(), "the id of story {} is fixed, since it has a spec", story.id);
    ensure!(
        sprint.stories.iter().all(|it| it.id != to),
        "story {to} is taken; renumber that one first"
    );
    let span = item(&document, &story.id)?.get("id").map(|node| node.span).unwrap_or_default();
    let to = ensure_unused(snapshot, list, sprint, to, Some(&story.id))?;
    let mut plan = Plan::editing(list, Edit::replace(span, json!(to).to_string()));
    leave_mentions(snapshot, &document, &story.id, &mut plan);
    let message = format!("Renumbered story {} to {to}", story.id);
    Ok(Outcome { plan, message, show: None })
}

fn read(snapshot: &Snapshot, list: &Utf8Path) -> Result<Arc<Document>> {
    snapshot.document(list).with_context(|| format!("cannot read {list}"))
}

fn item<'a>(list: &'a Document, id: &str) -> Result<&'a Node> {
    let mut items = list.facts.root().items().iter();
    items
        .find(|node| node.text_at(&["id"]) == Some(id))
        .with_context(|| format!("{id} is not in {}", list.file_name()))
}

/// An id becomes the start of a file's name.
fn ensure_id(id: &str) -> Result<&str> {
    let is_plain = id.starts_with(char::is_alphanumeric)
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    ensure!(is_plain, "`{id}` cannot be an id in stories.yaml; use letters, digits and dashes");
    Ok(id)
}

/// A spec whose item is gone would pass its status on to the next story of that id. The story
/// `leaving` is giving up its own.
fn ensure_unused<'a>(
    snapshot: &Snapshot,
    list: &Utf8Path,
    sprint: &Sprint,
    id: &'a str,
    leaving: Option<&str>,
) -> Result<&'a str> {
    let (id, folder) = (ensure_id(id)?, spec_folder(list));
    let leads =
        |short: &str, long: &str| long.strip_prefix(short).is_some_and(|it| it.starts_with('-'));
    let mut others = sprint.stories.iter().filter(|it| it.is_counted() && Some(&*it.id) != leaving);
    if let Some(other) = others.find(|it| leads(&it.id, id) || leads(id, &it.id)) {
        bail!(
            "BMad's build could not tell the specs of {id} and {} apart; choose an id that is not another with a dash and more",
            other.id
        );
    }
    for name in snapshot.listing(&folder).files() {
        let (rest, path) = (name.strip_prefix(id), folder.join(name));
        let is_owned = sprint.stories.iter().any(|it| it.is_counted() && it.path() == Some(&path));
        if !is_owned && rest.is_some_and(|it| it == ".md" || it.starts_with('-')) {
            bail!(
                "{} has the id {id} already; choose another",
                paths::relative(&path, &sprint.project)
            );
        }
    }
    Ok(id)
}

fn first_free(snapshot: &Snapshot, list: &Utf8Path, sprint: &Sprint) -> u64 {
    let specs = snapshot.listing(&spec_folder(list));
    let names = sprint.stories.iter().map(|it| &*it.id).chain(specs.files());
    let numbers =
        names.filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok());
    numbers.max().map_or(1, |last| u64::from(last) + 1)
}

/// Each list counts from 1, so "story 3" is only listed, and only in the list's own folder.
fn leave_mentions(snapshot: &Snapshot, list: &Document, id: &str, plan: &mut Plan) {
    let catalog = Catalog::of(snapshot, &list.place.project);
    for (path, _) in catalog.files.iter().filter(|(path, _)| path.starts_with(list.folder())) {
        let Ok(source) = snapshot.source(path) else { continue };
        for (at, _) in source.text.match_indices(id) {
            let (lead, rest) = (
                source.text[..at].trim_end_matches([' ', '-', '#']),
                &source.text[at + id.len()..],
            );
            let goes_on = rest.trim_start_matches('.').starts_with(char::is_alphanumeric);
            if !goes_on
                && language::words(|it| it.story).any(|it| prose::strip_suffix(lead, it).is_some())
            {
                plan.leave(path, Span::at(at, id.len()), "may be the story's old id");
            }
        }
    }
}

/// Writes new items after that of `previous`, or else first.
fn add(list: &Document, previous: Option<&Story>, items: &[(String, &str)]) -> Result<Plan> {
    let (text, newline) = (list.text(), lines::ending(list.text()));
    let first = list.facts.root().items().first().map(|node| lines_of(text, node));
    let first = first.filter(|&span| text[span].trim_start().starts_with("- "));
    let first = first.with_context(|| {
        format!("cannot add to {}: it needs a line `- id:` for each story", list.file_name())
    })?;
    let indent = lines::indentation(&text[first]);
    let written = items.iter().map(|(id, title)| {
        let title = yaml::scalar(title);
        format!("{indent}- id: \"{id}\"{newline}{indent}  title: {title}{newline}{indent}  description: {title}")
    });
    let written = written.collect::<Vec<_>>().join(newline);
    let edit = match previous.and_then(|story| story.entry.as_ref()?.span) {
        Some(span) => Edit::insert(span.end, format!("{newline}{written}")),
        None => Edit::insert(first.start, written + newline),
    };
    Ok(Plan::editing(&list.path, edit))
}
