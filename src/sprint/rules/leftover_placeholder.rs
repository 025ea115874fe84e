use crate::check::{Check, Evidence, Rule};
use crate::language::Status;
use crate::sprint::facts::{Artifact, details, kind_of, placeholders};

pub static RULE: Rule = Rule {
    name: "leftover-placeholder",
    evidence: Evidence::Contradiction,
    summary: "A slot of a BMad template was never filled in",
    explanation: "Only the slots of BMad's own story, epics, PRD and architecture templates count, outside code, since
other `{{...}}` text is usually the product's own syntax. `{{agent_model_name_version}}` is the
developer's to fill, so it is a hint, once the story is in review. In a draft story, or a
document that is still a skeleton, it is a hint.",
    check,
};

fn check(cx: &mut Check) {
    let is_filled_in = matches!(
        kind_of(cx.document),
        Some(Artifact::Story | Artifact::Epics | Artifact::Prd | Artifact::Architecture)
    );
    if !is_filled_in {
        return;
    }
    let Some(details) = details(cx.document) else { return };
    let status = details.story.status();
    let is_built = matches!(status, Some(Status::Review | Status::Done));
    let found: Vec<_> = placeholders::find(cx.text, cx.facts).collect();
    let is_unwritten = !found.is_empty()
        && status.map_or_else(|| placeholders::is_skeleton(cx.text), |it| it == Status::Draft);
    let file = cx.document.path.as_str();
    for (span, name) in found {
        if name != placeholders::MODEL || is_built {
            cx.report(
                span,
                format!(
                    "the template's `{{{{{name}}}}}` was never filled in; fill it in or remove it"
                ),
            )
            .guess_if(is_unwritten || name == placeholders::MODEL)
            .caused_by(file);
        }
    }
}
