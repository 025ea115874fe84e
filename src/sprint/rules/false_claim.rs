use crate::check::{Check, Evidence, Rule};
use crate::project::Plan;
use crate::sprint::facts::story::Record;
use crate::sprint::verify::{self, CheckName};

pub static RULE: Rule = Rule {
    name: "false-claim",
    evidence: Evidence::Contradiction,
    summary: "A story was handed in, and its record does not hold",
    explanation: "These are the failed checks of `callsheet verify`: a File List that lacks a changed file or names an
absent one, an empty record, open tasks, a review that is not dealt with, and a lost deferral. They
count while the story is in review, and with `--since` in a story that was finished since.",
    check,
};

fn check(cx: &mut Check) {
    if Record::of(cx.document).is_none_or(|it| it.statuses.is_empty() && it.title.is_none()) {
        return;
    }
    let Some(story) = verify::claimed_in(cx.snapshot, cx.document) else { return };
    let (path, is_done) = (&cx.document.path, story.status == "done");
    for failure in story.failures() {
        let message = verify::text::sentence(&story, failure);
        let mut report = cx.report(failure.span, message).of_finished_work(is_done);
        for span in failure.items.iter().skip(1).filter_map(|item| item.span) {
            report = report.related(path, span, "the same here");
        }
        if let Some((edits, _)) = &story.fix
            && matches!(failure.name, CheckName::ChangedFilesListed | CheckName::Record)
        {
            let mut plan = Plan::default();
            edits.iter().for_each(|edit| plan.edit(path, edit.clone()));
            report.plan("Add the changed files to the File List", plan);
        }
    }
}
