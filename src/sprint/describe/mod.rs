//! Hovers and inlay hints.

pub mod graph;
pub mod ticket_keys;
pub mod tickets;

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::facts::details;
use super::model::{Sprint, Story};
use super::read::{Planned, Sources, markdown};
use crate::language::{Id, prose};
use crate::links::excerpt;
use crate::project::{Document, Hint, Snapshot, paths};
use crate::syntax::lines;
use crate::syntax::markdown::inert;

pub fn story(snapshot: &Snapshot, sprint: &Sprint, story: &Story) -> Option<String> {
    let mut hover =
        format!("**Story {}: {}**\n\nStatus: {}", story.id, story.title, story_label(story));
    if let Some(verdict) = story.verdict(snapshot) {
        let _ = write!(hover, "\n\nGate: {verdict}");
    }
    let entry =
        story.entry.as_ref().and_then(|it| Some((snapshot.source(&it.path).ok()?, it.span?)));
    if let Some((source, span)) = entry.filter(|(source, span)| source.text[*span].starts_with('#'))
    {
        let section = &source.text[span];
        let heading = prose::lines(section).next().unwrap_or_default();
        let _ = write!(
            hover,
            "\n\n{}",
            excerpt(section[heading.len()..].trim_start_matches(['\r', '\n']))
        );
    }
    let path = story.path().or(story.entry.as_ref().map(|it| &*it.path))?;
    Some(inert(&format!("{hover}\n\n`{}`", paths::relative(path, &sprint.project))))
}

pub fn epic(snapshot: &Snapshot, sources: &Sources, id: Id) -> Option<String> {
    let (planned, sprint) = (Planned::of(snapshot, sources), markdown::sprint(snapshot, sources));
    let (title, progress) = (planned.epic_title(id), epic_label(&sprint, id));
    title.or(progress.as_deref())?;
    let title = title.map(|it| format!(": {it}")).unwrap_or_default();
    Some(inert(format!("**Epic {id}{title}**\n\n{}", progress.unwrap_or_default()).trim_end()))
}

fn story_label(story: &Story) -> String {
    match story.drift {
        Some(own) => format!("{} (the story says {})", story.word, own.name()),
        None => story.word.clone(),
    }
}

fn epic_label(sprint: &Sprint, id: Id) -> Option<String> {
    let epic = sprint.epics.iter().find(|it| it.number == Some(id) && it.total > 0)?;
    Some(format!("{}/{} done", epic.done, epic.total))
}

/// The status of each story and epic that the document lays out.
pub fn statuses(snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
    let Some(items) = details(document).map(|it| &it.outline).filter(|it| !it.is_empty()) else {
        return Vec::new();
    };
    let sprint = markdown::sprint(snapshot, &Sources::of(snapshot, document));
    let recorded = sprint.stories.iter().rev().filter(|it| it.key.is_some() || it.file.is_some());
    let stories: FxHashMap<_, _> =
        recorded.filter_map(|story| Some((story.number?, story))).collect();
    let hints = items.iter().filter_map(|item| {
        let label = if item.is_epic {
            epic_label(&sprint, item.id)?
        } else {
            story_label(stories.get(&item.id)?)
        };
        let rest = lines::after(document.text(), item.title.end);
        Some(Hint {
            offset: item.title.end + rest.len() - rest.trim_start_matches('*').len(),
            label,
        })
    });
    hints.collect()
}
