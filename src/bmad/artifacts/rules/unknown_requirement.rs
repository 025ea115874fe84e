use crate::bmad::artifacts::facts::Target;
use crate::check::{Check, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unknown-requirement",
    severity: Some(Severity::Warning),
    summary: "A requirement id is defined nowhere",
    explanation: "`FR7`, `FR-7` and `FR-007` are one id, and it may be defined in the PRD or in the epics. Nothing is
reported in a project that defines no id of the family, in code, or for an id that is struck out.",
    check,
};

fn check(cx: &mut Check) {
    for broken in cx.broken(|it| Target::of(it) == Some(Target::Requirement)) {
        let message = format!(
            "`{}` is defined in neither the PRD nor the epics; correct the id or add the requirement",
            broken.written
        );
        cx.report(broken.reference.span, message);
    }
}
