use crate::bmad::artifacts::references::RequirementId;
use crate::check::{Check, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-requirement",
    severity: Some(Severity::Warning),
    summary: "A requirement id is defined nowhere",
    explanation: "`FR7`, `FR-7` and `FR-007` are one id, and it may be defined in the PRD or in the epics. Nothing is
reported in a project that defines no id of the family, in code, or for an id that is struck out.",
    check,
};

/// More unknown ids than this in one document have one cause: a list that is gone or unread.
const MOST_APART: usize = 3;

fn check(cx: &mut Check) {
    let mut by_id: Vec<(String, Vec<_>)> = Vec::new();
    for broken in cx.broken(|it| it.is::<RequirementId>()) {
        let id = format!("`{}`", broken.written);
        match by_id.iter_mut().find(|(it, _)| *it == id) {
            Some((_, spans)) => spans.push(broken.reference.span),
            None => by_id.push((id, vec![broken.reference.span])),
        }
    }
    for group in by_id.chunks(if by_id.len() > MOST_APART { by_id.len() } else { 1 }) {
        let (ids, verb) = (
            super::listed(group.iter().map(|(id, _)| id)),
            if group.len() > 1 { "are" } else { "is" },
        );
        let spans: Vec<_> = group.iter().flat_map(|(_, spans)| spans).copied().collect();
        super::report_together(
            cx,
            &spans,
            format!(
                "{ids} {verb} defined in neither the PRD nor the epics; correct the id or add the requirement" ), ).caused_by(ids);
    }
}
