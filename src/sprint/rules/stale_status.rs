use crate::check::{Check, Evidence, Rule};

pub static RULE: Rule = Rule {
    name: "stale-status",
    evidence: Evidence::Contradiction,
    summary: "Every task of a story is ticked, and its status says that it has not begun",
    explanation: "A developer agent will take the story up and build it again. Either the status was never moved, or
the boxes were ticked when the story was written.",
    check,
};

fn check(cx: &mut Check) {
    let Some((tracked, file)) = super::story(cx) else { return };
    let (Some(stated), Some(own)) = (file.stated(), file.status()) else { return };
    // Where the tracker is further, that is `status-drift`.
    let tracked = tracked.row_of(cx.snapshot, &file).and_then(|row| row.status).unwrap_or(own);
    if own.is_unbegun() && tracked.is_unbegun() && file.is_all_ticked() {
        let message = format!(
            "story {} is `{}`, but all its tasks are ticked; move its status on, or clear the boxes",
            file.id,
            file.word()
        );
        cx.report(stated.span, message);
    }
}
