use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;

pub static RULE: Rule = Rule {
    name: "conflicting-status",
    evidence: Evidence::Contradiction,
    summary: "A story's front matter and body give different statuses",
    explanation: "A script reads one and a person the other. The fixes copy either status over the other.",
    check,
};

fn check(cx: &mut Check) {
    let Some((_, file)) = super::story(cx) else { return };
    let [body, matter] = file.statuses[..] else { return };
    let Some((below, above)) = body.status.zip(matter.status).filter(|(a, b)| a != b) else {
        return;
    };
    let (path, [in_body, in_matter]) =
        (&cx.document.path, [body, matter].map(|it| &cx.text[it.span]));

    let (up, down) = (below.spelt_like(in_matter), above.spelt_like(in_body));
    cx.report(
        matter.span,
        format!("the front matter says `{in_matter}` and the body `{in_body}`; keep one status"),
    )
    .related(path, body.span, "the status in the body")
    .edit(format!("Set the front matter to `{up}`"), Edit::replace(matter.span, up), false)
    .edit(format!("Set the body to `{down}`"), Edit::replace(body.span, down), false);
}
