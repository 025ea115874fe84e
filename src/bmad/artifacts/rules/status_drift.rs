use crate::bmad::artifacts::facts::Status;
use crate::bmad::artifacts::facts::tracker::{Role, Row};
use crate::bmad::artifacts::{StoryFile, Tracked};
use crate::check::{Check, Rule, Severity};
use crate::project::{Edit, Plan};

pub static RULE: Rule = Rule {
    name: "status-drift",
    severity: Some(Severity::Warning),
    summary: "A story and the tracker give different statuses",
    explanation: "Agents choose their next story by the tracker and do their work by the story, so one of them acts on
old news. Spellings are compared by meaning (`Ready for Review` is `review`), and the two are joined
by id. It is shown on both sides.

Either fix changes only the status word. Neither is safe, since only you know which side is right.",
    check,
};

fn check(cx: &mut Check) {
    if let Some((sprint, file)) = super::story(cx) {
        let tracked = Tracked::of(cx.snapshot, &sprint);
        if let Some(row) = tracked.row_of(&file)
            && let Some(status) = row.status.filter(|&it| file.disagrees_with(it))
        {
            report(cx, &tracked, row, &file, status);
        }
    } else if let Some((sprint, tracked)) = super::tracker(cx) {
        for (id, row) in &tracked.rows {
            if let Some((file, status)) = tracked.drift(cx.snapshot, &sprint, *id, row) {
                report(cx, &tracked, row, &file, status);
            }
        }
    }
}

fn report(cx: &mut Check, tracked: &Tracked, row: &Row, file: &StoryFile, status: Status) {
    let story = file.story();
    let (Some(tracker), Some(stated), Some(own)) =
        (tracked.sound(), story.stated(), story.status())
    else {
        return;
    };
    let (text, path) = (file.document.text(), &file.document.path);
    let mut in_story = Plan::default();
    for stated in story.statuses.iter().filter(|it| it.status.is_some()) {
        in_story.edit(path, Edit::replace(stated.span, status.spelt_like(&text[stated.span])));
    }
    let word = Some(own.name()).filter(|it| Role::Story.allows(it)).unwrap_or(Status::Ready.name());
    let message = format!(
        "story {} is `{}` in its file and `{}` in the tracker; change the one that is wrong",
        file.id,
        &text[stated.span],
        tracked.text(row.value)
    );
    let report = match *path == cx.document.path {
        true => cx.report(stated.span, message).related(
            &tracker.path,
            row.value,
            "the tracker's status",
        ),
        false => cx.report(row.value, message).related(path, stated.span, "the story's status"),
    };
    report
        .plan(format!("Set the story to `{}`", status.spelt_like(&text[stated.span])), in_story)
        .plan(
            format!("Set the tracker to `{word}`"),
            Plan::editing(&tracker.path, Edit::replace(row.value, word)),
        );
}
