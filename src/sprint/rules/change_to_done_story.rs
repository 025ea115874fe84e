use crate::check::{Check, Evidence, Rule};
use crate::sprint::edit::proposal;
use crate::sprint::facts::details;

pub static RULE: Rule = Rule {
    name: "change-to-done-story",
    evidence: Evidence::Guess,
    summary: "A change proposal would rewrite a story that is done",
    explanation: "The story would then say that work is done which nobody has built. Reopen it, or put the change in a
new story. Only an edit that can still be applied counts, in a proposal that awaits approval. It is a
hint, since the edit may only bring the story in line with what was built.",
    check,
};

fn check(cx: &mut Check) {
    let open = details(cx.document).map(|it| &it.proposal).filter(|it| !it.is_approved);
    for change in open.into_iter().flat_map(|it| &it.changes) {
        if let Some(id) = proposal::rewritten_done_story(cx.snapshot, cx.document, change) {
            let message = format!(
                "this edit rewrites story {id}, which is done; reopen it, or put the change in a new story"
            );
            cx.report(change.label, message);
        }
    }
}
