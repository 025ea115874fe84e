use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::tracker::{HEADER, Role, STATUSES, read_key};
use crate::sprint::facts::{Artifact, details, kind_of};
use crate::sprint::read::{Catalog, release};
use crate::syntax::data::Node;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "invalid-tracker",
    evidence: Evidence::Broken,
    summary: "A tracker's fields are not where BMad looks for them",
    explanation: "Statuses belong under `development_status`, and header fields such as `last_updated` beside it. A
line that is indented wrongly is valid YAML, but no workflow finds it. Keys of your own, such as
`spike-caching`, are left alone. A tracker that other text has overwritten is reported as such, and is a hint unless it is the main one.

The sprint script of BMad 6.11 also wants `generated`, `last_updated` and `project`, with times as
`MM-DD-YYYY HH:MM` or `YYYY-MM-DD`. Where that script is not installed, only a time in another form is a hint.",
    check,
};

fn check(cx: &mut Check) {
    if kind_of(cx.document) != Some(Artifact::Tracker) {
        return;
    }
    let catalog = Catalog::of(cx.snapshot, &cx.document.place.project);
    let is_main = catalog.trackers.first().is_some_and(|it| it.path == cx.document.path);
    if details(cx.document).is_some_and(|it| it.tracker.is_overwritten) {
        let message = "this is other text than a tracker, so BMad finds no status here; restore it from version control".to_owned();
        cx.report(lines::line_at(cx.text, 0), message).guess_if(!is_main);
        return;
    }
    let (Some("sprint-status"), Some(root)) =
        (cx.document.path.file_stem(), cx.facts.parsed_root())
    else {
        return;
    };
    let Some(statuses) = root.entry(STATUSES) else {
        let span = root.entries().first().map_or(Span::empty(0), |it| it.key.span);
        // A model can still follow a layout of the team's own; BMad's scripts cannot.
        let has_own_layout = ["epics", "stories"].iter().any(|it| root.get(it).is_some());
        let message = format!(
            "there is no `{STATUSES}`, so BMad finds no story here; list each under it as `1-2-title: status`"
        );
        cx.report(span, message).evidence(if has_own_layout {
            Evidence::Contradiction
        } else {
            Evidence::Broken
        });
        return;
    };
    check_header(cx, root, statuses.key.span);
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
        let remedy = if root.get(entry.name()).is_some() {
            "remove it, since it is also"
        } else {
            "move it"
        };
        let message =
            format!("`{}` is among the stories; {remedy} above `{STATUSES}`", entry.name());
        cx.report(entry.key.span, message).evidence(Evidence::Contradiction);
    }
    for entry in
        root.entries().iter().filter(|it| it.value.text().is_some_and(|it| Role::Story.allows(it)))
    {
        if read_key(entry.name()).is_some() {
            let message = format!("`{}` is outside `{STATUSES}`; indent it", entry.name());
            cx.report(entry.key.span, message).evidence(Evidence::Contradiction);
        }
    }
}

fn check_header(cx: &mut Check, root: &Node, statuses: Span) {
    let has_script = release::has_sprint_script(cx.snapshot, &cx.document.place.project);

    let is_stamp = |text: &str| {
        // Earlier releases let a note follow the time.
        let text = if has_script { text } else { text.split(" (").next().unwrap_or(text) };
        ["%m-%d-%Y %H:%M", "%Y-%m-%d %H:%M", "%Y-%m-%d"]
            .iter()
            .any(|it| jiff::fmt::strtime::parse(it, text).is_ok())
    };
    let problem = ["generated", "last_updated", "project"].into_iter().find_map(|key| {
        match root.get(key).and_then(|it| Some((it.span, it.text()?))) {
            None if has_script => Some((statuses, format!("a tracker with no `{key}`; add it"))),
            Some((span, text)) if key != "project" && !is_stamp(text) => {
                Some((span, format!("this `{key}`; write it as MM-DD-YYYY HH:MM")))
            }
            _ => None,
        }
    });
    if let Some((span, problem)) = problem {
        cx.report(span, format!("BMad's sprint script refuses {problem}"))
            .evidence(Evidence::Contradiction)
            .guess_if(!has_script);
    }
}
