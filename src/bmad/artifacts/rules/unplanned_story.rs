use crate::bmad::artifacts::Planned;
use crate::bmad::artifacts::facts::tracker::Role;
use crate::check::{Check, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unplanned-story",
    severity: Some(Severity::Warning),
    summary: "A story is not in the epics",
    explanation: "BMad's sprint script drops every key that has no heading in the epics when it regenerates the
tracker, finished work included. Add the story to its epic. The parts of a split story, such as 2.1a,
are covered by the heading of 2.1. In a project with no tracker it is a hint on the story's file.",
    check,
};

fn check(cx: &mut Check) {
    if let Some((sprint, tracked)) = super::tracker(cx) {
        let planned = Planned::of(cx.snapshot, &sprint);
        let stories = tracked
            .rows
            .iter()
            .filter(|(_, row)| row.role == Role::Story && !planned.stories.is_empty());
        for (id, row) in stories.filter(|(id, _)| !planned.covers(*id)) {
            cx.report(row.key, format!("story {id} is not in the epics; add it there, or regenerating the tracker will drop it"));
        }
    } else if let Some((sprint, file)) =
        super::story(cx).filter(|(sprint, _)| sprint.tracker.is_none())
    {
        let planned = Planned::of(cx.snapshot, &sprint);
        if !planned.stories.is_empty() && !planned.covers(file.id) {
            let message = format!("story {} is not in the epics; add it to its epic", file.id);
            cx.report(file.span(), message).at_most(Severity::Hint);
        }
    }
}
