use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::details;

pub static RULE: Rule = Rule {
    name: "incomplete-change",
    evidence: Evidence::Guess,
    summary: "An edit in a change proposal lacks a part",
    explanation: "An edit gives Story, Section, OLD, NEW and Rationale, so that it can be reviewed and applied. A heading
may name the story, and an edit outside a story names its file instead.",
    check,
};

fn check(cx: &mut Check) {
    for change in details(cx.document).into_iter().flat_map(|it| &it.proposal.changes) {
        let lacks = change.lacks();
        if !lacks.is_empty() {
            cx.report(change.label, format!("this edit still needs its {}", lacks.join(", ")));
        }
    }
}
