use rustc_hash::FxHashSet;

use crate::check::{Broken, Check, Evidence, Rule};
use crate::language::{prose, requirement_ids};
use crate::project::Need;
use crate::sprint::facts::Artifact;
use crate::sprint::facts::kinds::RequirementId;
use crate::sprint::read::Sources;
use crate::sprint::read::requirements::Retired;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "unknown-requirement",
    evidence: Evidence::Contradiction,
    summary: "A requirement id is defined nowhere",
    explanation: "`FR7`, `FR-7` and `FR-007` are one id, and it may be defined in the PRD or in the epics. Nothing is
reported in a project that defines no id of the family, in code, or for an id that is struck out. One that a plan
says was removed, or that a story spells out itself, gets a hint.",
    check,
};

/// More unknown ids than this in one document have one cause: a list that is gone or unread.
const MOST_APART: usize = 3;

fn check(cx: &mut Check) {
    let all = cx.broken(|it| it.is::<RequirementId>());
    if all.is_empty() {
        return;
    }
    let retired = cx.snapshot.get::<Retired>(Sources::of(cx.snapshot, cx.document).key());
    let spelt_out = all.iter().filter(|it| it.reference.need == Need::Likely);
    let spelt_out: FxHashSet<_> = spelt_out.map(|it| requirement_ids::key(it.written)).collect();
    // BMad keeps the history of a PRD's edits in its front matter.
    let log = cx.facts.markdown.front_matter.filter(|_| cx.document.is(Artifact::Prd));
    let (explained, unexplained): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| {
        let key = requirement_ids::key(it.written);
        retired.contains(&key)
            || spelt_out.contains(&key)
            || log.is_some_and(|log| log.span.covers(it.reference.span))
    });
    report(cx, &unexplained, Evidence::Contradiction);
    report(cx, &explained, Evidence::Guess);
}

fn report(cx: &mut Check, all: &[Broken], evidence: Evidence) {
    let mut by_id: Vec<(&str, Vec<Span>)> = Vec::new();
    for Broken { reference, written, .. } in all {
        match by_id.iter_mut().find(|(id, _)| id == written) {
            Some((_, spans)) => spans.push(reference.span),
            None => by_id.push((written, vec![reference.span])),
        }
    }
    let (text, are_many) = (cx.text, by_id.len() > MOST_APART);
    let line = |spans: &[Span]| lines::line_at(text, spans[0].start);
    for group in by_id.chunk_by(|a, b| are_many || line(&a.1) == line(&b.1)) {
        let ids = prose::listed(group.iter().map(|(id, _)| format!("`{id}`")));
        let verb = if group.len() > 1 { "are" } else { "is" };
        let message = format!(
            "{ids} {verb} defined in neither the PRD nor the epics; correct the id or add the requirement"
        );
        let spans: Vec<_> = group.iter().flat_map(|(_, spans)| spans).copied().collect();
        let cause = if are_many { "a list" } else { &ids };
        super::report_together(cx, &spans, message).evidence(evidence).caused_by(cause);
    }
}
