use crate::check::{Check, Evidence, Rule};
use crate::links::Anchor;

pub static RULE: Rule = Rule {
    name: "unknown-anchor",
    evidence: Evidence::Guess,
    summary: "A citation names a section that its file does not have",
    explanation: "Anchors are matched loosely: a heading in any case and punctuation, a part of one, its number, a
parent and a child, a story or requirement id, or words of the body. What matches none of these was
probably renamed or never there. Few of its findings are useful, so the rule is off unless you turn it on.",
    check,
};

fn check(cx: &mut Check) {
    for broken in cx.broken(|it| it.is::<Anchor>()) {
        cx.report_broken(
            broken,
            &format!("the cited file has no section like `{}`", broken.written),
        );
    }
}
