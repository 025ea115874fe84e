use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::goal::{self, Frozen};
use crate::sprint::facts::story::Record;

pub static RULE: Rule = Rule {
    name: "unclosed-frozen-block",
    evidence: Evidence::Contradiction,
    summary: "The frozen part of a build spec or a plan has no end",
    explanation: "What `<frozen-after-approval>` or `<intent-contract>` encloses is approved, and only a person may
change it. Without the closing tag, nobody can tell where that stops.",
    check,
};

fn check(cx: &mut Check) {
    if Record::of(cx.document).is_none_or(|it| it.statuses.is_empty()) {
        return;
    }
    let block = goal::frozen(cx.text, |offset| cx.facts.fences.at(offset).is_some());
    if let Some(Frozen { tag, opening, closing: None }) = block {
        let message =
            format!("this frozen block never ends; put `</{tag}>` after the approved text");
        cx.report(opening, message);
    }
}
