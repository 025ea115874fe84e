use crate::check::{Check, Evidence, Rule};
use crate::language::{Id, Status};
use crate::sprint::facts::details;
use crate::sprint::model::Target;
use crate::sprint::read::{Sources, markdown};

pub static RULE: Rule = Rule {
    name: "invalid-prerequisite",
    evidence: Evidence::Contradiction,
    summary: "A story waits for one that cannot come first",
    explanation: "A story states its prerequisites after a label such as `Depends on:` or `Prerequisites:`, in its file or in
the epics. Stories that wait for each other in a circle are never the next story, and one that waits for a
cancelled story may have lost its ground. BMad's agents take stories in the order of their ids or keys, so a
prerequisite that comes later is reported too: as a warning within an epic, and as a hint across epics,
which teams often build out of order, or where there is no tracker and both are written. A story in
progress is reported only if one that it waits for has not begun.",
    check,
};

fn check(cx: &mut Check) {
    if details(cx.document).is_none_or(|it| it.prerequisites.is_empty()) {
        return;
    }
    // This spares most stories a reading of the whole sprint.
    if let Some((tracked, file)) = super::story(cx) {
        let status = tracked.row_of(cx.snapshot, &file).map_or(file.standing(), |row| row.status);
        if status.is_none_or(|it| it > Status::InProgress) {
            return;
        }
    }
    let (sprint, document) =
        (markdown::sprint(cx.snapshot, &Sources::of(cx.snapshot, cx.document)), cx.document);
    let is_open = |target: &Target| sprint.status(*target).is_some_and(|it| !it.is_finished());
    let mut reported = None;
    for (wait, on) in sprint.waits_in(document) {
        let (Target::Story(waiter), Target::Story(awaited)) = (wait.waiter, on) else { continue };
        let (story, other) = (&sprint.stories[waiter], &sprint.stories[awaited]);
        let (Some(own), Some(id)) = (story.number, other.number) else { continue };
        let is_split =
            || sprint.stories.iter().any(|it| it.number.and_then(Id::parent) == Some(id));
        let keys = story.key.as_ref().zip(other.key.as_ref());
        let mut is_guess = false;
        let is_untouched = other.is_unbegun() && other.contradiction.is_none() && !is_split();
        let message = if story.status == Some(Status::InProgress) && is_untouched {
            format!(
                "story {own} is in progress, but it depends on story {id}, which has not begun; build that first, or remove the prerequisite"
            )
        } else if !story.is_unbegun() {
            continue;
        } else if other.status == Some(Status::Closed) && !is_split() {
            format!(
                "story {own} depends on story {id}, which was cancelled or replaced; name the story that does its work, or remove it"
            )
        } else if id < own || !is_open(&on) {
            // Every circle has a step forwards, and is reported there.
            continue;
        } else if let Some(circle) = sprint.circle(wait).filter(|it| it.way.iter().all(is_open)) {
            format!(
                "stories wait for each other in a circle: {own} → {}; remove one of these prerequisites",
                circle.labels(&sprint).join(" → ")
            )
        } else if other.is_unbegun() && keys.is_none_or(|(own, other)| own.1.key < other.1.key) {
            // With no tracker to follow, the team picks among the stories that are written.
            let is_picked = keys.is_none() && other.file.is_some();
            is_guess = !id.shares_epic_with(own) || is_picked;
            format!(
                "story {own} depends on story {id}, which comes later; reorder them, or remove the prerequisite"
            )
        } else {
            continue;
        };
        if reported.replace(wait.span) != Some(wait.span) {
            cx.report(wait.span, message).guess_if(is_guess);
        }
    }
}
