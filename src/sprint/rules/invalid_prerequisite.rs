use std::collections::BTreeMap;

use crate::check::{Check, Rule, Severity};
use crate::language::{Id, Status};
use crate::project::Snapshot;
use crate::sprint::facts::details;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::prerequisites::Prerequisites;
use crate::sprint::read::{Product, Tracked};
use crate::sprint::tracker::Board;

pub static RULE: Rule = Rule {
    name: "invalid-prerequisite",
    severity: Some(Severity::Warning),
    summary: "A story waits for one that cannot come first",
    explanation: "A story states its prerequisites after a label such as `Depends on:` or `Prerequisites:`, in its file or in
the epics. Stories that wait for each other in a circle are never the next story, and one that waits for a
cancelled story may have lost its ground. BMad's agents take stories in the order of their ids or keys, so a
prerequisite that comes later is reported too: as a warning within an epic, and as a hint across epics,
which teams often build out of order, or where there is no tracker and both are written. Only stories that have not begun are checked.",
    check,
};

fn check(cx: &mut Check) {
    if details(cx.document).is_none_or(|it| it.prerequisites.is_empty()) {
        return;
    }
    let product = Product::of(cx.snapshot, cx.document);
    let statuses = statuses(cx.snapshot, &product);
    let is_open = |id: Id| statuses.get(&id).is_some_and(|it| !it.is_finished());
    let is_unbegun = |id: Id| statuses.get(&id).is_some_and(|it| *it <= Status::Ready);
    if let Some((tracked, file)) = super::story(cx)
        && !is_unbegun(file.id)
        && tracked.row_of(cx.snapshot, &file).is_none_or(|row| !is_unbegun(row.id))
    {
        return;
    }
    let all = Prerequisites::of(cx.snapshot, &product);
    let tracked = Tracked::of(cx.snapshot, &product);
    let is_listed_later = |id: Id, story: Id| {
        let [own, other] = [story, id].map(|it| tracked.row(it, Role::Story).map(|row| row.key));
        own.zip(other).is_none_or(|(own, other)| own < other)
    };
    let is_split = |id: Id| statuses.keys().any(|it| it.parent() == Some(id));
    for (&story, stated) in all.0.iter().filter(|(id, _)| is_unbegun(**id)) {
        let mut reported = None;
        for it in stated.iter().filter(|it| it.path == cx.document.path) {
            let (id, mut severity) = (it.id, Severity::Warning);
            let message = if statuses.get(&id) == Some(&Status::Closed) && !is_split(id) {
                format!(
                    "story {story} depends on story {id}, which was cancelled or replaced; name the story that does its work, or remove it"
                )
            } else if id < story || !is_open(id) {
                // Every circle has a step forwards, and is reported there.
                continue;
            } else if let Some(way) = all.way(id, story, is_open) {
                let way: Vec<_> = way.iter().map(Id::to_string).collect();
                format!(
                    "stories wait for each other in a circle: {story} → {}; remove one of these prerequisites",
                    way.join(" → ")
                )
            } else if is_unbegun(id) && is_listed_later(id, story) {
                // With no tracker to follow, the team picks among the stories that are written.
                let is_picked = tracked.rows.is_empty() && !product.named(id).is_empty();
                severity = super::warning_if(id.shares_epic_with(story) && !is_picked);
                format!(
                    "story {story} depends on story {id}, which comes later; reorder them, or remove the prerequisite"
                )
            } else {
                continue;
            };
            if reported.replace(it.span) != Some(it.span) {
                let level = severity.min(super::warning_if(!super::is_archived(cx.document)));
                cx.report(it.span, message).at_most(level);
            }
        }
    }
}

/// A board is made from every story file, so it is asked only where no tracker has the statuses.
fn statuses(snapshot: &Snapshot, product: &Product) -> BTreeMap<Id, Status> {
    let tracked = Tracked::of(snapshot, product);
    if !tracked.rows.is_empty() {
        return tracked.stories().filter_map(|row| Some((row.id, row.status?))).collect();
    }
    Board::of(snapshot, product)
        .stories()
        .filter_map(|it| Id::parse(&it.id).zip(it.meaning))
        .collect()
}
