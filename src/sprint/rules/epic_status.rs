use crate::check::{Check, Evidence, Rule};
use crate::language::Status;
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::read::Planned;

pub static RULE: Rule = Rule {
    name: "epic-status",
    evidence: Evidence::Contradiction,
    summary: "An epic's status does not fit its stories",
    explanation: "An epic that is `done` over an unfinished story hides that story from planning; over a blocked one it is a hint. An epic that is still
open when all its stories are done gets a hint, since teams often close it after the retrospective.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tracked) = super::tracker(cx) else { return };
    for epic in tracked.rows.iter().filter(|row| row.role == Role::Epic) {
        let (id, stories) = (epic.id, tracked.stories().filter(|it| it.epic == epic.id));
        let stories: Vec<_> = stories.collect();
        if epic.status == Some(Status::Done) {
            let is_open = |status: Status| !status.is_finished() && !status.is_shelved();
            // Where the story's own file says done, the fault is the drift.
            let is_unfinished = |row: &&Row| {
                row.status.is_some_and(is_open)
                    && row.id.is_within(id)
                    && tracked
                        .file_of(cx.snapshot, row)
                        .and_then(|it| it.status())
                        .is_none_or(is_open)
            };
            let open: Vec<_> = stories.into_iter().filter(is_unfinished).collect();
            let Some(first) = open.first() else { continue };
            let more = if open.len() > 1 {
                format!(" (and {} more are open)", open.len() - 1)
            } else {
                String::new()
            };
            let message = format!(
                "epic {id} is done, but story {} is `{}`{more}; finish it or reopen the epic",
                first.id, &cx.text[first.value]
            );
            let path = &cx.document.path;
            let is_hidden = open.iter().any(|it| it.status != Some(Status::Blocked));
            let report = cx
                .report(epic.value, message)
                .guess_if(!is_hidden)
                .replacement("in-progress", false);
            open.iter()
                .fold(report, |report, it| report.related(path, it.key, "an unfinished story"));
        } else if epic.status.is_some_and(|it| !it.is_aside())
            && !stories.is_empty()
            && stories.iter().all(|it| it.status == Some(Status::Done))
        {
            let planned = Planned::of(cx.snapshot, &tracked.sources);
            if planned.stories.keys().filter(|it| it.is_within(id)).all(|it| tracked.covers(*it)) {
                let message =
                    format!("every story of epic {id} is done; the epic can be `done` too");
                cx.report(epic.value, message).evidence(Evidence::Guess).replacement("done", false);
            }
        }
    }
}
