use crate::check::{Check, Evidence, Rule};
use crate::language::prose;
use crate::sprint::facts::details;
use crate::sprint::facts::kinds::CriterionNumber;

pub static RULE: Rule = Rule {
    name: "unknown-criterion",
    evidence: Evidence::Contradiction,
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
    let broken = cx.broken(|it| it.is::<CriterionNumber>());
    let mut numbers: Vec<_> = broken.iter().map(|it| it.written).collect();
    numbers.sort_unstable_by_key(|it| (it.len(), *it));
    numbers.dedup();
    if !broken.is_empty() {
        let message = format!(
            "this story has no acceptance criterion {}; its last is {last}",
            prose::listed(numbers)
        );
        super::report_together(
            cx,
            &broken.iter().map(|it| it.reference.span).collect::<Vec<_>>(),
            message,
        );
    }
}
