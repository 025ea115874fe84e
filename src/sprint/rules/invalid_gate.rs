use crate::check::{Check, Evidence, Rule, closest};
use crate::sprint::facts::{Artifact, VERDICTS, kind_of};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "invalid-gate",
    evidence: Evidence::Contradiction,
    summary: "A QA gate has no legal verdict",
    explanation: "`gate` is `PASS`, `CONCERNS`, `FAIL` or `WAIVED`, and the developer's fix task goes by it. Correcting
letter case is safe. Where a reader can still tell the verdict, as in `CONDITIONAL_PASS` or
`decision: PASS`, it is a hint.",
    check,
};

fn check(cx: &mut Check) {
    let (Some(Artifact::Gate), Some(root)) = (kind_of(cx.document), cx.facts.parsed_root()) else {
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
                .evidence(evidence_of(verdict));
            if let Some(near) = closest(verdict, VERDICTS) {
                report.replacement(near.text, near.is_certain());
            }
        }
        // A later YAML document of the file has it.
        None if root.entry("gate").is_none() && cx.text.contains("\ngate:") => {}
        None => {
            let mut evidence = Evidence::Contradiction;
            root.walk(&mut |keys, node| {
                let is_decision = keys.len() <= 2
                    && (keys == ["status"]
                        || keys.iter().any(|key| {
                            ["decision", "gate", "verdict"].iter().any(|it| key.contains(it))
                        }));
                if is_decision && let Some(text) = node.text() {
                    evidence = evidence.min(evidence_of(text));
                }
            });
            let span = root
                .entry("gate")
                .or(root.entries().first())
                .map_or(Span::empty(0), |it| it.key.span);
            cx.report(
                span,
                format!("this gate has no verdict; write `gate:` with one of {choice}"),
            )
            .caused_by("no verdict")
            .evidence(evidence);
        }
    }
}

fn evidence_of(written: &str) -> Evidence {
    let mut words = written.split(|c: char| !c.is_alphabetic());
    if words.any(|it| VERDICTS.contains(&it) || it == "APPROVED") {
        Evidence::Guess
    } else {
        Evidence::Contradiction
    }
}
