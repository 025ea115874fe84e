use crate::check::{Check, Evidence, Rule};
use crate::language::{Status, requirement_ids};
use crate::project::Need;
use crate::sprint::facts::kinds::RequirementId;
use crate::sprint::facts::{Stated, requirements};
use crate::sprint::read::requirements::Requirements;
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "withdrawn-requirement",
    evidence: Evidence::Contradiction,
    summary: "A v7 document cites an id that is marked as withdrawn",
    explanation: "What rests on `OKR-2` rests on nothing once its definition reads `OKR-2 (withdrawn)`, and v7's
`check_ids.py` reports it. Cite what replaced it. An id that is struck out, or whose sentence says that it is
gone, is left alone.",
    check,
};

fn check(cx: &mut Check) {
    let (text, facts) = (cx.text, cx.facts);
    if !requirements::has_checked_ids(text, facts) {
        return;
    }
    let cited = facts.references.iter().filter(|it| it.is::<RequirementId>());
    for span in cited.filter(|it| it.need == Need::Expected).map(|it| it.span) {
        let all = Requirements::around(cx.snapshot, cx.document, &text[span]);
        let key = requirement_ids::key(&text[span]);
        let Some(definition) = all.0.get(&key) else { continue };
        let rest = lines::after(definition.document.text(), definition.span.end);
        let remark = rest.trim_start_matches([' ', '*']).strip_prefix(['(', '[']);
        let remark = remark.and_then(|it| it.split([')', ']']).next());
        let status = remark.and_then(|it| Stated::remarked(&format!("({it})")));
        if status == Some(Status::Closed) && !requirements::is_said_to_be_gone(text, span) {
            let message = format!("`{}` is withdrawn; cite what replaced it", &text[span]);
            cx.report(span, message).caused_by(key).related(
                &definition.document.path,
                definition.span,
                "marked here",
            );
        }
    }
}
