//! The story itself, its epic's goal, and what the story before hands over.

use anyhow::{Context, Result, ensure};

use super::part::{Gathered, PartKind, Passage};
use super::stories;
use crate::language::{self, Status};
use crate::project::{Document, Location, paths};
use crate::sprint::tracker::{Board, Story, Tracker};
use crate::syntax::Span;

/// Adds its file, or else its entry in the plan. Both tell what it needs.
pub fn add_story(to: &mut Gathered, tracker: &dyn Tracker, story: &Story) -> Result<Vec<Passage>> {
    let planned = tracker.planned(to.snapshot, &story.id, false).and_then(|it| passage(to, it));
    let Some(file) = &story.file else {
        let id = &story.id;
        let planned =
            planned.with_context(|| format!("story {id} has no file, and no plan has it"))?;
        let title = "The story as planned; it has no file yet";
        to.add(PartKind::Story, title, &planned.document.path, Some(planned.span));
        return Ok(vec![planned]);
    };
    let whole = passage(to, Location { path: paths::join(to.project, file), span: None });
    let Passage { document, span } = whole.with_context(|| format!("cannot read {file}"))?;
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
pub fn add_epic_goal(
    to: &mut Gathered,
    tracker: &dyn Tracker,
    board: &Board,
    story: &Story,
) -> Option<Passage> {
    let epic = board.epics.iter().find(|epic| epic.stories.iter().any(|it| it.id == story.id))?;
    let Passage { document, mut span } =
        passage(to, tracker.planned(to.snapshot, &epic.id, true)?)?;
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
pub fn add_handover(to: &mut Gathered, board: &Board, story: &Story) {
    let is_started = |it: &&Story| {
        matches!(it.meaning, Some(Status::InProgress | Status::Review | Status::Done))
    };
    let earlier = stories(board).take_while(|it| it.id != story.id).filter(is_started);
    let Some((id, file)) = earlier.filter_map(|it| Some((&it.id, it.file.as_ref()?))).last() else {
        return;
    };
    let Some(document) = to.snapshot.document(&paths::join(to.project, file)) else { return };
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
