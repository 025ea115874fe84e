//! The story itself, its parent, its epic's goal, and what the story before hands over.

use anyhow::{Context, Result, ensure};

use super::part::{Gathered, PartKind, Passage};
use crate::language::{self, Status, prose};
use crate::project::{Document, Location, paths};
use crate::sprint::model::{Sprint, Story, StoryText};
use crate::sprint::read::lineage;
use crate::sprint::store::{Store, StoreKind};
use crate::syntax::{Span, lines};

/// Beyond this, what an epic says before its first story is more than a goal.
const MAX_GOAL_BYTES: usize = 4 << 10;

/// Adds its file, what the plan says beyond that, and its parent. All tell what it needs.
pub fn add_story(
    to: &mut Gathered,
    store: &Store,
    (index, story): (usize, &Story),
    as_planned: &str,
) -> Result<Vec<Passage>> {
    let mut entries: Vec<_> = story.entry.iter().cloned().collect();
    let mut parents = Vec::new();
    match &store.kind {
        StoreKind::Tickets(_, tree) => {
            let pulled = tree.tickets.get(index).filter(|ticket| ticket.leaf.is_some());
            entries.extend(pulled.and_then(|ticket| ticket.entry.as_ref()).map(|entry| Location {
                path: entry.document.path.clone(),
                span: Some(entry.extent()),
            }));
        }
        StoreKind::Markdown(sources) => {
            parents.extend(
                story.number.iter().flat_map(|&id| lineage::parents(to.snapshot, sources, id)),
            );
        }
        StoreKind::List(_) => {}
    }
    let entries = entries.into_iter().map(|it| (PartKind::PlannedStory, as_planned.to_owned(), it));
    let parents = parents
        .into_iter()
        .map(|(id, it)| (PartKind::ParentStory, format!("Story {id}, which it is a part of"), it));
    let planned = entries.chain(parents);
    let planned: Vec<_> =
        planned.filter_map(|(kind, title, it)| Some((kind, title, passage(to, it)?))).collect();
    let mut planned = planned.into_iter();
    let own = match &story.file {
        Some(file) => add_file(to, file)?,
        None => {
            let (_, _, first) = planned
                .next()
                .with_context(|| format!("story {} has no file, and no plan has it", story.id))?;
            let title = format!("{as_planned}; it has no file yet");
            to.add(PartKind::Story, &title, &first.document.path, Some(first.span));
            first
        }
    };
    let mut said = prose::squashed(own.text());
    let mut telling = vec![own];
    for (kind, title, passage) in planned {
        if says_more(passage.text(), &said) {
            to.add(kind, &title, &passage.document.path, Some(passage.span));
            said += &prose::squashed(passage.text());
        }
        telling.push(passage);
    }
    Ok(telling)
}

/// Whether a line of `entry` below its title has words that `said`, which is squashed, lacks.
fn says_more(entry: &str, said: &str) -> bool {
    let mut lines = prose::lines(entry).skip(1).map(|line| {
        let value = line.split_once(" = ").map_or(line, |(_, value)| value);
        prose::squashed(value.trim_start_matches(|c: char| !c.is_alphabetic()))
    });
    lines.any(|line| !said.contains(&line))
}

/// The sections that record work rank apart, wherever they stand.
fn add_file(to: &mut Gathered, StoryText { document, .. }: &StoryText) -> Result<Passage> {
    let (end, file) = (document.text().len(), paths::relative(&document.path, to.project));
    ensure!(!document.text().trim().is_empty(), "{file} is empty");
    let sections = document.headings().iter().filter(|it| it.level == 2);
    let mut runs = vec![(0, false)];
    runs.extend(sections.map(|it| (it.span.start, is_record(&it.title))));
    runs.dedup_by_key(|(_, is_record)| *is_record);
    let ends = runs.iter().skip(1).map(|(start, _)| *start).chain([end]);
    for (&(start, is_record), end) in runs.iter().zip(ends) {
        let (kind, title) = match (is_record, start) {
            (true, _) => (PartKind::StoryRecord, "The story's record"),
            (false, 0) => (PartKind::Story, "The story"),
            (false, _) => (PartKind::Story, "The story, continued"),
        };
        to.add(kind, title, &document.path, Some(Span::new(start, end)));
    }
    Ok(Passage { document: document.clone(), span: Span::at(0, end) })
}

fn is_record(title: &str) -> bool {
    let has = |topic| language::occurs_in(topic, title);
    (has(|it| it.record) || has(|it| it.handover) || has(|it| it.file_list))
        && !has(|it| it.criteria)
        && !has(|it| it.tasks)
}

/// What the epic says before its first story.
pub fn add_epic_goal(to: &mut Gathered, id: &str, entry: Location) -> Option<Passage> {
    let Passage { document, mut span } = passage(to, entry)?;
    let symbols = document.facts.symbols.iter();
    let starts = symbols.filter(|it| it.kind == "story").map(|it| it.extent.start);
    span.end = starts.filter(|&start| start > span.start).fold(span.end, usize::min);
    let name = if id.is_empty() { "the epic".to_owned() } else { format!("epic {id}") };
    let (goal, notes) = (format!("The goal of {name}"), format!("More of {name}"));
    let end = goal_end(&document, span);
    to.add(PartKind::EpicGoal, &goal, &document.path, Some(Span::new(span.start, end)));
    to.add(PartKind::EpicNotes, &notes, &document.path, Some(Span::new(end, span.end)));
    Some(Passage { document, span })
}

/// A long opening is parted at a heading, or else at a line.
fn goal_end(document: &Document, opening: Span) -> usize {
    let limit = opening.start + MAX_GOAL_BYTES;
    let headings = document.headings().iter().map(|it| it.span.start);
    let lines = lines::spans(document.text()).map(|it| it.start);
    let is_near = |start: &usize| (limit - MAX_GOAL_BYTES * 3 / 4..=limit).contains(start);
    let end = headings.filter(is_near).max().or_else(|| lines.filter(is_near).max());
    end.filter(|_| opening.end > limit).unwrap_or(opening.end)
}

/// The completion notes and the file list of the nearest earlier story that was worked on.
pub fn add_handover(to: &mut Gathered, sprint: &Sprint, index: usize) {
    let is_started =
        |it: &&Story| matches!(it.status, Some(Status::InProgress | Status::Review | Status::Done));
    let earlier = sprint.stories[..index].iter().filter(is_started);
    let Some((id, file)) = earlier.filter_map(|it| Some((&it.id, it.file.as_ref()?))).next_back()
    else {
        return;
    };
    let document = &file.document;
    for (index, heading) in document.headings().iter().enumerate() {
        let section = document.facts.markdown.section(index, document.text());
        let is_filled = document.text()[section].trim_end().contains('\n');
        let is_handed_over = language::occurs_in(|it| it.handover, &heading.title)
            || language::occurs_in(|it| it.file_list, &heading.title);
        if heading.level > 1 && is_filled && is_handed_over {
            let title = format!("From story {id}: {}", heading.title);
            to.add(PartKind::PreviousStory, &title, &document.path, Some(section));
        }
    }
}

fn passage(from: &Gathered, Location { path, span }: Location) -> Option<Passage> {
    let document = from.snapshot.document(&path)?;
    let span = span.unwrap_or(Span::at(0, document.text().len()));
    Some(Passage { document, span })
}
