use crate::bmad::artifacts::facts::tracker::story_key;
use crate::bmad::artifacts::facts::{Id, Status};
use crate::bmad::artifacts::{Planned, Sprint, Tracked, details};
use crate::check::MAX_PER_RULE;
use crate::check::{Check, Rule, Severity};
use crate::project::Plan;
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "untracked-story",
    severity: Some(Severity::Warning),
    summary: "A story has no key in the tracker",
    explanation: "No workflow will pick the story up. It is reported at its heading in the epics or, if it is not
there, in its file. A story that was split into tracked parts, or that is superseded, needs no key.

The fix adds it as `backlog`; `callsheet sprint sync` adds all that are missing.",
    check,
};

/// Each fix reads the whole tracker, and more keys than this are a job for `sync`.
const MOST_FIXES: usize = 20;

fn check(cx: &mut Check) {
    let has_outline = details(cx.document).is_some_and(|it| !it.outline.is_empty());
    let own = super::story(cx);
    if !has_outline && own.is_none() {
        return;
    }
    let sprint = Sprint::of(cx.snapshot, cx.document);
    let tracked = Tracked::of(cx.snapshot, &sprint);
    let is_closed = |id| {
        sprint.story(cx.snapshot, id).is_some_and(|it| it.story().status() == Some(Status::Closed))
    };
    let lacks = |id| !tracked.covers(id) && !tracked.is_buried(id) && !is_closed(id);
    if tracked.sound().is_none() || own.as_ref().is_some_and(|(_, file)| !lacks(file.id)) {
        return;
    }
    let planned = Planned::of(cx.snapshot, &sprint);
    if let Some((_, file)) = own {
        if !planned.stories.get(&file.id).is_some_and(|it| it.is_binding) {
            report(cx, &sprint, &tracked, file.id, file.span(), Some(file.title()));
        }
        return;
    }
    let here = planned
        .stories
        .values()
        .filter(|it| it.is_binding && it.document.path.as_str() == cx.document.path.as_str());
    let missing: Vec<_> = here.filter(|it| lacks(it.item.id)).take(MAX_PER_RULE + 1).collect();
    for entry in &missing {
        let title = Some(entry.title()).filter(|_| missing.len() <= MOST_FIXES);
        report(cx, &sprint, &tracked, entry.item.id, entry.item.span, title);
    }
}

/// With a `title`, it offers to add the key.
fn report(
    cx: &mut Check,
    sprint: &Sprint,
    tracked: &Tracked,
    id: Id,
    span: Span,
    title: Option<&str>,
) {
    let plan = title.and_then(|title| {
        let key = sprint
            .story(cx.snapshot, id)
            .and_then(|it| it.key())
            .unwrap_or_else(|| story_key(id, title));
        let edits = tracked.insertions(&tracked.rows_for(&[(id, key)], &[]))?;
        Some(Plan { edits: [(sprint.tracker.clone()?, edits)].into(), ..Plan::default() })
    });
    let report = cx.report(
        span,
        format!("story {id} has no key in the tracker; add it, or run `callsheet sprint sync`"),
    );
    if let Some(plan) = plan {
        report.plan("Add it to the tracker as `backlog`", plan);
    }
}
