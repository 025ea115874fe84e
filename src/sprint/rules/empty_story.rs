use crate::check::{Check, Evidence, Rule};
use crate::language::Status;
use crate::syntax::markdown::tree::{Block, Tree};

pub static RULE: Rule = Rule {
    name: "empty-story",
    evidence: Evidence::Guess,
    summary: "A story is ready or in progress, and has no criteria and no tasks",
    explanation: "The developer agent works from the story's file alone. Either the story was never written out, or an
edit has cut it down. It is a hint, since a few lines of prose may be all that a team needs. A file
with any list or table is left alone, and so is a build spec.",
    check,
};

fn check(cx: &mut Check) {
    let Some((tracked, file)) = super::story(cx) else { return };
    let tracked = tracked.row_of(cx.snapshot, &file).and_then(|row| row.status);
    let mut statuses = tracked.into_iter().chain(file.status()).peekable();
    let is_to_be_built = statuses.peek().is_some()
        && statuses.all(|it| matches!(it, Status::Ready | Status::InProgress));
    if !is_to_be_built || file.is_spec() || file.record().has_criteria {
        return;
    }
    let lines = Tree::parse(cx.text).1.lines;
    if !lines.iter().any(|it| it.marker.is_some() || matches!(it.block, Block::Cell { .. })) {
        let message = format!(
            "story {} has no criteria and no tasks to build it from; write them, or restore them from git",
            file.id
        );
        cx.report(file.span(), message);
    }
}
