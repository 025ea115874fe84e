use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::{Artifact, details, kind_of};
use crate::sprint::read::Sources;

pub static RULE: Rule = Rule {
    name: "unmet-halt",
    evidence: Evidence::Guess,
    summary: "A change proposal does not meet a HALT gate of Correct Course",
    explanation: "Correct Course stops until the trigger is clear, there is evidence, the project has a PRD or epics, the
impact is analysed, the handoff is clear and the change is explicitly approved. Sections are found by
their titles or numbers and fields by their labels, so a proposal need not follow the template.",
    check,
};

fn check(cx: &mut Check) {
    let (Some(Artifact::Proposal), Some(details)) = (kind_of(cx.document), details(cx.document))
    else {
        return;
    };
    for unmet in &details.proposal.unmet {
        cx.report(unmet.span, format!("HALT: {}", unmet.message));
    }
    if Sources::of(cx.snapshot, cx.document).plans.is_empty() {
        let title = cx.document.headings().first().map(|it| it.content).unwrap_or_default();
        cx.report(
            title,
            "HALT: the project has no PRD or epics to judge the change against; write them first",
        );
    }
}
