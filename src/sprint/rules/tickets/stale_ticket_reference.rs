use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::kinds::{Covers, Parent, SourcePath};

pub static RULE: Rule = Rule {
    name: "stale-ticket-reference",
    evidence: Evidence::Guess,
    summary: "A ticket names a requirement, a parent or a document that is not there",
    explanation: "No script stops at these, but an agent goes looking for them. `covers` means the requirements of the
envelope above, and is checked only where that envelope numbers its own. Paths start at the project's
root or at the initiative. The `context` of a finished plan is not checked.",
    check,
};

fn check(cx: &mut Check) {
    for broken in cx.broken(|it| it.is::<Covers>()) {
        cx.report(
            broken.reference.span,
            format!("the parent's envelope has no requirement `{}`", broken.written),
        );
    }
    for broken in cx.broken(|it| it.is::<Parent>()) {
        if let Some(actual) = cx.lookup.candidates(broken.reference).first() {
            cx.report(
                broken.reference.span,
                format!("this lies in `{}`, not in `{}`", actual.text, broken.written),
            )
            .replacement(&actual.text, false);
        }
    }
    for broken in cx.broken(|it| it.is::<SourcePath>()) {
        cx.report_missing_file(broken);
    }
}
