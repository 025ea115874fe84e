mod buried_key;
mod conflicting_status;
mod dead_link;
mod epic_status;
mod gate_verdict;
mod incomplete_change;
mod invalid_gate;
mod invalid_status;
mod invalid_tracker;
mod leftover_placeholder;
mod open_tasks;
mod shard_drift;
mod stale_key;
mod status_drift;
mod story_id_mismatch;
mod unknown_anchor;
mod unknown_criterion;
mod unknown_requirement;
mod unmet_halt;
mod unplanned_story;
mod untracked_story;

use std::sync::Arc;

use super::{Artifact, Sprint, StoryFile, Tracked, kind_of};
use crate::check::{Check, RuleGroup};

pub static RULES: RuleGroup = RuleGroup {
    title: "Project artifacts",
    rules: &[
        &status_drift::RULE,
        &conflicting_status::RULE,
        &invalid_status::RULE,
        &invalid_tracker::RULE,
        &buried_key::RULE,
        &untracked_story::RULE,
        &unplanned_story::RULE,
        &stale_key::RULE,
        &epic_status::RULE,
        &story_id_mismatch::RULE,
        &open_tasks::RULE,
        &invalid_gate::RULE,
        &gate_verdict::RULE,
        &dead_link::RULE,
        &unknown_anchor::RULE,
        &unknown_requirement::RULE,
        &unknown_criterion::RULE,
        &leftover_placeholder::RULE,
        &shard_drift::RULE,
        &unmet_halt::RULE,
        &incomplete_change::RULE,
    ],
};

/// The document being checked, if it is the story of its id.
fn story(cx: &Check) -> Option<(Arc<Sprint>, StoryFile)> {
    kind_of(cx.document).filter(|kind| *kind == Artifact::Story)?;
    let sprint = Sprint::of(cx.snapshot, cx.document);
    let id = StoryFile::at(cx.snapshot, &cx.document.path)?.id;
    let file = sprint.story(cx.snapshot, id).filter(|it| it.document.path == cx.document.path)?;
    Some((sprint, file))
}

/// The document being checked, if it is a tracker with no syntax error.
fn tracker(cx: &Check) -> Option<(Arc<Sprint>, Arc<Tracked>)> {
    kind_of(cx.document).filter(|kind| *kind == Artifact::Tracker)?;
    let sprint = Sprint::of(cx.snapshot, cx.document);
    let tracked = Tracked::of(cx.snapshot, &sprint);
    tracked.sound().filter(|it| it.path == cx.document.path)?;
    Some((sprint, tracked))
}
