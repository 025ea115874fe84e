use crate::check::{Check, Evidence, Rule};
use crate::language::Status;
use crate::project::{Edit, Plan};
use crate::sprint::facts::tracker::{Row, tracker_word};
use crate::sprint::read::likeness::{self, Likeness};
use crate::sprint::read::{StoryFile, Tracked};

pub static RULE: Rule = Rule {
    name: "status-drift",
    evidence: Evidence::Contradiction,
    summary: "A story and the tracker give different statuses",
    explanation: "Agents choose their next story by the tracker and do their work by the story, so one of them acts on
old news. Spellings are compared by meaning (`Ready for Review` is `review`). It is reported on the
story, and in the editor also on an open tracker. 

A build leaves the key at `backlog` until it starts on the code, so a spec that is `ready-for-dev` gets a hint.

Either fix changes only the status word. Neither is safe, since only you know which side is right.",
    check,
};

fn check(cx: &mut Check) {
    if let Some((tracked, file)) = super::story(cx) {
        if let Some(row) = tracked.row_of(cx.snapshot, &file) {
            report(cx, &tracked, row);
            report_unannounced_spec(cx, &tracked, row, &file);
        }
    } else if let Some(tracked) = super::tracker(cx)
        && cx.snapshot.is_open(&cx.document.path)
    {
        tracked.stories().for_each(|row| _ = report(cx, &tracked, row));
    }
}

fn report(cx: &mut Check, tracked: &Tracked, row: &Row) -> Option<()> {
    let ((file, status), tracker) = (tracked.drift(cx.snapshot, row)?, tracked.sound()?);
    // Where the file is other work than the key, that is the fault.
    if likeness::of_file(&file, file.id, tracked.slug(row)) == Likeness::Different {
        return None;
    }
    let (stated, own, story) = (file.stated()?, file.status()?, &file.document);
    let written = &story.text()[stated.span];
    let in_tracker = Plan::editing(&tracker.path, Edit::replace(row.value, tracker_word(own)));
    let message = format!(
        "story {} is `{written}` in its file and `{}` in the tracker; change the one that is wrong",
        row.id,
        tracked.text(row.value)
    );

    let report = if story.path == cx.document.path {
        cx.report(stated.span, message).related(&tracker.path, row.value, "the tracker's status")
    } else {
        cx.report(row.value, message).related(&story.path, stated.span, "the story's status").echo()
    };
    report
        .plan(
            format!("Set the story to `{}` in {}", status.spelt_like(written), story.file_name()),
            file.restate(status),
        )
        .plan(
            format!("Set the tracker to `{}` in {}", tracker_word(own), tracker.file_name()),
            in_tracker,
        );
    Some(())
}

fn report_unannounced_spec(cx: &mut Check, tracked: &Tracked, row: &Row, file: &StoryFile) {
    let is_ahead = file.status() == Some(Status::Ready) && row.status == Some(Status::Backlog);
    let (Some(stated), Some(tracker)) = (file.stated(), tracked.sound()) else { return };
    if is_ahead && !file.disagrees_with(Status::Backlog) {
        let word = tracker_word(Status::Ready);
        let message = format!(
            "story {} has a spec that is `{}`, and the tracker shows it as unwritten; set its key to `{word}`",
            row.id,
            file.word()
        );
        cx.report(stated.span, message)
            .evidence(Evidence::Guess)
            .related(&tracker.path, row.value, "the tracker's status")
            .plan(
                format!("Set the tracker to `{word}` in {}", tracker.file_name()),
                Plan::editing(&tracker.path, Edit::replace(row.value, word)),
            );
    }
}
