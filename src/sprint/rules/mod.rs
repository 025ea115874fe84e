mod buried_key;
mod change_to_done_story;
mod conflicting_status;
mod dead_link;
mod duplicate_requirement;
mod duplicate_story;
mod empty_shard;
mod empty_story;
mod epic_status;
mod false_claim;
mod gate_verdict;
mod incomplete_change;
mod invalid_gate;
mod invalid_prerequisite;
mod invalid_status;
mod invalid_tracker;
mod leftover_placeholder;
mod mismatched_story;
mod missing_story_file;
mod open_tasks;
mod repeated_story;
mod shard_drift;
mod stale_key;
mod stale_status;
mod status_drift;
mod story_id_mismatch;
pub mod tickets;
mod unclosed_frozen_block;
mod unknown_anchor;
mod unknown_criterion;
mod unknown_requirement;
mod unmet_halt;
mod unplanned_story;
mod untracked_story;
mod withdrawn_requirement;

use std::sync::Arc;

use super::facts::{Artifact, kind_of};
use super::read::{Sources, StoryFile, Tracked};
use crate::check::{Check, Report, RuleGroup};

use crate::syntax::Span;

pub static RULES: RuleGroup = RuleGroup {
    title: "Project artifacts",
    rules: &[
        &status_drift::RULE,
        &conflicting_status::RULE,
        &stale_status::RULE,
        &invalid_status::RULE,
        &invalid_tracker::RULE,
        &buried_key::RULE,
        &untracked_story::RULE,
        &unplanned_story::RULE,
        &missing_story_file::RULE,
        &duplicate_story::RULE,
        &repeated_story::RULE,
        &mismatched_story::RULE,
        &stale_key::RULE,
        &epic_status::RULE,
        &invalid_prerequisite::RULE,
        &story_id_mismatch::RULE,
        &open_tasks::RULE,
        &empty_story::RULE,
        &unclosed_frozen_block::RULE,
        &invalid_gate::RULE,
        &gate_verdict::RULE,
        &false_claim::RULE,
        &dead_link::RULE,
        &unknown_anchor::RULE,
        &unknown_requirement::RULE,
        &duplicate_requirement::RULE,
        &withdrawn_requirement::RULE,
        &unknown_criterion::RULE,
        &leftover_placeholder::RULE,
        &shard_drift::RULE,
        &empty_shard::RULE,
        &unmet_halt::RULE,
        &incomplete_change::RULE,
        &change_to_done_story::RULE,
    ],
};

/// The document being checked, if it is a story and not a companion of one.
fn story(cx: &Check) -> Option<(Arc<Tracked>, StoryFile)> {
    kind_of(cx.document).filter(|kind| *kind == Artifact::Story)?;
    let file = StoryFile::at(cx.snapshot, &cx.document.path)?;
    let tracked = Tracked::of(cx.snapshot, &Sources::of(cx.snapshot, cx.document));
    let is_story = tracked.row_of(cx.snapshot, &file).is_some()
        || tracked
            .sources
            .stories(cx.snapshot, file.id)
            .iter()
            .any(|it| it.document.path == cx.document.path);
    is_story.then_some((tracked, file))
}

/// The document being checked, if it is a tracker with no syntax error.
fn tracker(cx: &Check) -> Option<Arc<Tracked>> {
    kind_of(cx.document).filter(|kind| *kind == Artifact::Tracker)?;
    let tracked = Tracked::of(cx.snapshot, &Sources::of(cx.snapshot, cx.document));
    tracked.sound().filter(|it| it.path == cx.document.path)?;
    Some(tracked)
}

/// One finding for one cause, at the first of `spans`.
fn report_together<'a>(cx: &'a mut Check, spans: &[Span], message: String) -> Report<'a> {
    let path = &cx.document.path;
    let report = cx.report(spans[0], message);
    spans[1..].iter().fold(report, |report, &span| report.related(path, span, "the same here"))
}
