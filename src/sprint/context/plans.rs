//! The story itself, its epic's goal, and what the story before hands over.

use anyhow::{Context, Result, ensure};

use super::part::{Gathered, PartKind, Passage};
use crate::language::{self, Status};
use crate::project::{Document, Location, paths};
use crate::sprint::model::{Sprint, Story, StoryText};
use crate::syntax::Span;

/// Adds its file, or else its entry in the plan. Both tell what it needs.
pub fn add_story(to: &mut Gathered, story: &Story) -> Result<Vec<Passage>> {
    let planned = story.entry.clone().and_then(|it| passage(to, it));
    let Some(StoryText { document, .. }) = story.file.clone() else {
        let id = &story.id;
        let planned =
            planned.with_context(|| format!("story {id} has no file, and no plan has it"))?;
        let title = "The story as planned; it has no file yet";
        to.add(PartKind::Story, title, &planned.document.path, Some(planned.span));
        return Ok(vec![planned]);
    };
    let (span, file) =
        (Span::at(0, document.text().len()), paths::relative(&document.path, to.project));
    ensure!(!document.text().trim().is_empty(), "{file} is empty");
    let record = record_start(&document).unwrap_or(span.end);
    to.add(PartKind::Story, "The story", &document.path, Some(Span::new(0, record)));
    let has_criteria =
        document.headings().iter().any(|it| language::occurs_in(|it| it.criteria, &it.title));
    if !has_criteria
        && let Some(planned) = &planned
        && planned.document.path != document.path
    {
        to.add(
            PartKind::PlannedStory,
            "The story as planned",
            &planned.document.path,
            Some(planned.span),
        );
    }
    let title = "The story's record";
    to.add(PartKind::StoryRecord, title, &document.path, Some(Span::new(record, span.end)));
    Ok([Passage { document, span }].into_iter().chain(planned).collect())
}

/// The first section that records work, unless the criteria or the tasks come after it.
fn record_start(story: &Document) -> Option<usize> {
    let sections: Vec<_> = story.headings().iter().filter(|it| it.level == 2).collect();
    let is_work = |title: &str| {
        language::occurs_in(|it| it.criteria, title) || language::occurs_in(|it| it.tasks, title)
    };
    let work = sections.iter().rposition(|it| is_work(&it.title)).unwrap_or(0);
    let record = sections[work..].iter().find(|it| language::occurs_in(|it| it.record, &it.title));
    record.map(|it| it.span.start)
}

/// What the epic says before its first story.
pub fn add_epic_goal(to: &mut Gathered, sprint: &Sprint, story: &Story) -> Option<Passage> {
    let epic = &sprint.epics[story.epic?];
    let Passage { document, mut span } = passage(to, epic.entry.clone()?)?;
    let symbols = document.facts.symbols.iter();
    let starts = symbols.filter(|it| it.kind == "story").map(|it| it.extent.start);
    span.end = starts.filter(|&start| start > span.start).fold(span.end, usize::min);
    to.add(
        PartKind::EpicGoal,
        &format!("The goal of epic {}", epic.id),
        &document.path,
        Some(span),
    );
    Some(Passage { document, span })
}

/// The completion notes and the file list of the nearest earlier story that was worked on.
pub fn add_handover(to: &mut Gathered, sprint: &Sprint, index: usize) {
    let is_started =
        |it: &&Story| matches!(it.status, Some(Status::InProgress | Status::Review | Status::Done));
    let earlier = sprint.stories[..index].iter().filter(is_started);
    let Some((id, file)) = earlier.filter_map(|it| Some((&it.id, it.file.as_ref()?))).last() else {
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
