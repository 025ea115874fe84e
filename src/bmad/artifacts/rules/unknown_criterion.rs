use crate::bmad::artifacts::details;
use crate::bmad::artifacts::facts::Target;
use crate::check::{Check, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-criterion",
    severity: Some(Severity::Warning),
    summary: "A task cites an acceptance criterion that the story does not have",
    explanation: "The criterion was removed or renumbered, or the task belongs to another story. Criteria may be a
numbered list, `AC1` paragraphs or headings, or table rows. Unnumbered criteria are not checked.",
    check,
};

fn check(cx: &mut Check) {
    let Some(last) =
        details(cx.document).and_then(|it| it.story.criteria.iter().map(|it| it.number).max())
    else {
        return;
    };
    for broken in cx.broken(|it| Target::of(it) == Some(Target::Criterion)) {
        let message = format!(
            "this story has no acceptance criterion {}; its last is {last}",
            broken.written
        );
        cx.report(broken.reference.span, message);
    }
}
