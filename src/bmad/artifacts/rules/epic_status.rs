use std::collections::BTreeMap;

use crate::bmad::artifacts::Planned;
use crate::bmad::artifacts::facts::tracker::Role;
use crate::bmad::artifacts::facts::{Id, Status};
use crate::check::{Check, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "epic-status",
    severity: Some(Severity::Warning),
    summary: "An epic's status does not fit its stories",
    explanation: "An epic that is `done` over an unfinished story hides that story from planning. An epic that is still
open when all its stories are done gets a hint, since teams often close it after the retrospective.",
    check,
};

fn check(cx: &mut Check) {
    let Some((sprint, tracked)) = super::tracker(cx) else { return };
    let mut by_epic: BTreeMap<Id, Vec<_>> = BTreeMap::new();
    for story in tracked.rows.iter().filter(|(_, row)| row.role == Role::Story) {
        by_epic.entry(story.0.epic()).or_default().push(story);
    }
    for (epic, row) in tracked.rows.iter().filter(|(_, row)| row.role == Role::Epic) {
        let Some(stories) = by_epic.remove(epic) else { continue };
        if row.status == Some(Status::Done) {
            // Where the story's own file says done, the fault is the drift.
            let is_done = |id| {
                sprint
                    .story(cx.snapshot, id)
                    .and_then(|it| it.story().status())
                    .is_some_and(Status::is_finished)
            };
            let mut open = stories
                .iter()
                .filter(|(id, it)| it.status.is_some_and(|it| !it.is_finished()) && !is_done(*id));
            let Some((id, story)) = open.next() else { continue };
            let more = Some(open.count())
                .filter(|&it| it > 0)
                .map(|it| format!(" (and {it} more are open)"));
            let message = format!(
                "epic {epic} is done, but story {id} is `{}`{}; finish it or reopen the epic",
                &cx.text[story.value],
                more.unwrap_or_default()
            );
            let path = &cx.document.path;
            cx.report(row.value, message)
                .related(path, story.key, "the unfinished story")
                .replacement("in-progress", false);
        } else if row.status.is_some()
            && stories.iter().all(|(_, it)| it.status == Some(Status::Done))
        {
            let planned = Planned::of(cx.snapshot, &sprint);
            let mut own = planned.stories.range(epic..).take_while(|(id, _)| id.epic() == *epic);
            if own.all(|(id, _)| tracked.covers(*id)) {
                cx.report(
                    row.value,
                    format!("every story of epic {epic} is done; the epic can be `done` too"),
                )
                .at_most(Severity::Hint)
                .replacement("done", false);
            }
        }
    }
}
