use crate::bmad::artifacts::facts::Written;
use crate::bmad::artifacts::facts::tracker::{HEADER, Role, STATUSES};
use crate::bmad::artifacts::{Artifact, kind_of};
use crate::check::{Check, Rule, Severity};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "invalid-tracker",
    severity: Some(Severity::Error),
    summary: "A tracker's fields are not where BMad looks for them",
    explanation: "Statuses belong under `development_status`, and header fields such as `last_updated` beside it. A
line that is indented wrongly is valid YAML, but no workflow finds it. Keys of your own, such as
`spike-caching`, are left alone.",
    check,
};

fn check(cx: &mut Check) {
    let is_main = kind_of(cx.document) == Some(Artifact::Tracker)
        && cx.document.path.file_stem() == Some("sprint-status");
    let Some(root) = cx.facts.sound_root().filter(|_| is_main) else { return };
    let Some(statuses) = root.entry(STATUSES) else {
        let span = root.entries().first().map_or(Span::empty(0), |it| it.key.span);
        cx.report(span, format!("there is no `{STATUSES}`, so BMad finds no story here"));
        return;
    };
    if !statuses.value.is_map() && !statuses.value.is_null() {
        let message = format!(
            "`{STATUSES}` is {}; write one `key: status` on each line",
            statuses.value.describe()
        );
        cx.report(statuses.key.span, message);
    }
    for entry in
        statuses.value.entries().iter().filter(|it| HEADER.iter().any(|(key, _)| *key == it.name()))
    {
        let message =
            format!("`{}` is among the stories; move it above `{STATUSES}`", entry.name());
        cx.report(entry.key.span, message).at_most(Severity::Warning);
    }
    for entry in
        root.entries().iter().filter(|it| it.value.text().is_some_and(|it| Role::Story.allows(it)))
    {
        if entry.name().starts_with("epic-") || !Written::in_name(entry.name()).is_empty() {
            let message = format!("`{}` is outside `{STATUSES}`; indent it", entry.name());
            cx.report(entry.key.span, message).at_most(Severity::Warning);
        }
    }
}
