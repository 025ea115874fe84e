use crate::check::{Check, Evidence, Rule};
use crate::language::{Id, WrittenId};
use crate::sprint::facts::{Artifact, kind_of, opening};

pub static RULE: Rule = Rule {
    name: "story-id-mismatch",
    evidence: Evidence::Contradiction,
    summary: "A story or a gate gives another id than its file name",
    explanation: "The file name decides which story it is, so a copied title makes the file pass for another story. The
fix takes the id of the name. Two spellings of one part, such as 2.1a and 2.1.1, are a hint.
To change a story's number everywhere, use `callsheet sprint renumber`.",
    check,
};

fn check(cx: &mut Check) {
    let span = match kind_of(cx.document) {
        Some(Artifact::Story) => opening::title(cx.document).map(|it| it.span),
        Some(Artifact::Gate) => cx.facts.root().get("story").map(|it| it.content(cx.text)),
        _ => None,
    };
    let Some((span, id)) = span.and_then(|span| Some((span, Id::parse(&cx.text[span])?))) else {
        return;
    };
    let readings = WrittenId::in_name(cx.document.file_name());
    if let Some(named) = readings.last()
        && readings.iter().all(|it| it.id != id)
        && named.id.has_series() == id.has_series()
    {
        let spelt = named.id.spelt_like(&cx.text[span]);
        cx.report(
            span,
            format!(
                "this says story {id}, and the file name says {}; change one of them",
                named.id
            ),
        )
        .guess_if(named.id.lineage().last() == id.lineage().last())
        .replacement(&spelt, false);
    }
}
