use crate::bmad::artifacts::facts::VERDICTS;
use crate::bmad::artifacts::{Artifact, kind_of};
use crate::check::{Check, Rule, Severity, closest};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "invalid-gate",
    severity: Some(Severity::Error),
    summary: "A QA gate has no legal verdict",
    explanation: "`gate` is `PASS`, `CONCERNS`, `FAIL` or `WAIVED`, and the developer's fix task goes by it. A gate
with keys of its own and no `gate` is a warning. Correcting letter case is safe.
In the gate of a finished story these are hints.",
    check,
};

fn check(cx: &mut Check) {
    let (Some(Artifact::Gate), Some(root)) = (kind_of(cx.document), cx.facts.sound_root()) else {
        return;
    };
    let choice = VERDICTS.join(", ");
    match root.get("gate").and_then(|node| Some((node, node.text()?))) {
        Some((_, verdict)) if VERDICTS.contains(&verdict) => {}
        Some((node, verdict)) => {
            let report = cx
                .report(
                    node.content(cx.text),
                    format!("`{verdict}` is not a gate verdict; use one of {choice}"),
                )
                .ages();
            if let Some(near) = closest(verdict, VERDICTS) {
                report.replacement(near.text, near.is_certain());
            }
        }
        None => {
            let span = root
                .entry("gate")
                .or(root.entries().first())
                .map_or(Span::empty(0), |it| it.key.span);
            cx.report(
                span,
                format!("this gate has no verdict; write `gate:` with one of {choice}"),
            )
            .ages()
            .at_most(Severity::Warning);
        }
    }
}
