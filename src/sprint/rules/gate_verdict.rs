use crate::check::{Check, Evidence, Rule};
use crate::language::Status;
use crate::sprint::facts::VERDICTS;

pub static RULE: Rule = Rule {
    name: "gate-verdict",
    evidence: Evidence::Guess,
    summary: "A story does not fit the verdict of its gate",
    explanation: "The story quotes another verdict than the gate file holds, or is done while its gate is `CONCERNS` or
`FAIL`. Of several quoted verdicts the last one that is not struck out counts.",
    check,
};

fn check(cx: &mut Check) {
    let Some((tracked, file)) = super::story(cx) else { return };
    let Some(gate) = tracked.sources.gate(file.id).and_then(|path| cx.snapshot.document(path))
    else {
        return;
    };
    let Some(node) = gate.facts.root().get("gate") else { return };
    let Some(verdict) = node.text().filter(|it| VERDICTS.contains(it)) else { return };
    let done = file.stated().filter(|it| it.status == Some(Status::Done));
    if let Some(quoted) = file.record().verdict.filter(|&it| cx.text[it] != *verdict) {
        cx.report(quoted, format!("the gate file says {verdict}; update the one that is old"))
            .related(&gate.path, node.span, "the gate's verdict")
            .replacement(verdict, false);
    } else if let Some(done) = done
        && matches!(verdict, "CONCERNS" | "FAIL")
    {
        cx.report(
            done.span,
            format!(
                "the story is done, but its gate is {verdict}; review it again or waive the gate"
            ),
        )
        .related(&gate.path, node.span, "the gate's verdict");
    }
}
