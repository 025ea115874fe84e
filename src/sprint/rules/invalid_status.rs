use std::collections::BTreeMap;

use crate::check::{Check, Evidence, Rule, closest};
use crate::language::Status;
use crate::project::settings;
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::facts::{STORY_STATUSES, Stated};
use crate::sprint::read::{StoryFile, Tracked, release};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "invalid-status",
    evidence: Evidence::Broken,
    summary: "A status is outside the vocabulary",
    explanation: "No workflow picks up a story whose status it does not know. In a tracker, a misspelt or missing
status is an error, and any other unknown word is one warning until `[statuses]` in `callsheet.toml`
declares it, or a hint if it is an epic's or in the tracker's own legend. `blocked`, `deferred`, `cancelled` and their like are accepted. Another word for a usual
status, such as `completed`, is a warning with a safe fix, since BMad's sprint script would reset it and so undo the
progress. One for work that has not begun, such as `pending`, is a hint.

Stories are read by people, so there only a misspelt status is a warning and any other word a hint.",
    check,
};

fn check(cx: &mut Check) {
    if let Some((_, file)) = super::story(cx) {
        in_story(cx, &file);
    } else if let Some(tracked) = super::tracker(cx) {
        in_tracker(cx, &tracked);
    }
}

/// The word of `known` that `written` misspells.
fn meant<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(written, known).map(|it| it.text).filter(|it| it.len().abs_diff(written.len()) < 3)
}

fn in_story(cx: &mut Check, file: &StoryFile) {
    let Some(stated) = file.stated().filter(|it| it.status.is_none()) else { return };
    let written = &cx.text[stated.span];

    let known = STORY_STATUSES.map(|it| it.spelt_like(written));
    let report = cx.report(
        stated.span,
        format!("`{written}` is not a story status; use one of {}", known.join(", ")),
    );
    match meant(written, known) {
        Some(near) => report.evidence(Evidence::Contradiction).replacement(near, false),
        None => report.evidence(Evidence::Guess),
    };
}

fn in_tracker(cx: &mut Check, tracked: &Tracked) {
    let settings = settings::governing(cx.snapshot, cx.document.folder());
    // Releases without the script write `completed` for a retrospective themselves.
    let has_script = || release::has_sprint_script(cx.snapshot, &cx.document.place.project);
    let is_accepted = |row: &Row| {
        let written = tracked.text(row.value);
        row.role.allows(written)
            || settings.statuses.iter().any(|(word, _)| word.eq_ignore_ascii_case(written))
            || row.status.is_some_and(|it| {
                it.is_aside()
                    || (row.role == Role::Retrospective && it == Status::Done && !has_script())
            })
    };
    let path = &cx.document.path;
    let mut unknown = BTreeMap::<&str, Vec<Span>>::new();
    for row in tracked.rows.iter().filter(|it| !is_accepted(it)) {
        let (written, legal) = (&cx.text[row.value], row.role.statuses());
        let owner = match row.role {
            Role::Epic => "an epic",
            Role::Story => "a story",
            Role::Retrospective => "a retrospective",
        };
        let choice = format!("use one of {}", legal.join(", "));
        let message = format!("`{written}` is not a status of {owner}; {choice}");
        if written.is_empty() {
            cx.report(row.key, format!("this key has no status; {choice}"));
        } else if let Some(status) = row.status {
            // The script resets it to where it already stands.
            let is_harmless = matches!(status, Status::Backlog | Status::Draft);
            let message = if is_harmless {
                message
            } else {
                format!(
                    "`{written}` is not a status of {owner}, and sprint planning would reset it; {choice}"
                )
            };
            let report = cx.report(row.value, message).evidence(Evidence::Contradiction);
            let report =
                report.guess_if(is_harmless).caused_by(format!("{path} {owner} {written}"));
            // A note after the word would be lost.
            let is_bare =
                Stated::read(written, written).is_some_and(|it| it.span.len() == written.len());
            if legal.contains(&status.name()) {
                // `approved` may be said of a draft or of a review.
                let is_plain =
                    status != Status::Ready || written.to_lowercase().starts_with("ready");
                report.replacement(status.name(), is_bare && is_plain && status != Status::Backlog);
            }
        } else if let Some(near) = meant(written, legal.iter().copied()) {
            cx.report(row.value, message).replacement(near, false);
        } else {
            unknown.entry(written).or_default().push(row.value);
        }
    }
    for (written, spans) in unknown {
        let message = format!(
            "`{written}` is not a known status; use a usual one, or declare it under `[statuses]` in callsheet.toml"
        );
        let is_of_a_story = tracked.stories().any(|it| spans.contains(&it.value));
        let is_harmless = !is_of_a_story || is_in_legend(cx.text, written);
        super::report_together(cx, &spans, message)
            .evidence(Evidence::Contradiction)
            .guess_if(is_harmless);
    }
}

/// A tracker opens with comments such as `#   - done: Story completed`, which agents read.
fn is_in_legend(text: &str, status: &str) -> bool {
    let comments = text.lines().filter_map(|it| it.trim_start().strip_prefix('#'));
    let mut labels = comments.filter_map(|it| it.split_once(':'));
    labels.any(|(label, _)| label.trim_matches([' ', '-']) == status)
}
