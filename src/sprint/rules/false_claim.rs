use crate::check::{CLAIMS_RULE, Check, Evidence, Rule};
use crate::project::Plan;
use crate::sprint::facts::placeholders;
use crate::sprint::facts::story::Record;
use crate::sprint::verify::{self, CheckName};

pub static RULE: Rule = Rule {
    name: CLAIMS_RULE,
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
    let Some(story) = verify::claimed_in(cx.snapshot, &cx.document.path) else { return };
    let (path, is_done) = (&cx.document.path, story.status == "done");
    let is_committed = story.changes.sources.iter().all(|source| source.commit.is_some());
    // An empty File List lacks every changed file.
    let empty_list = story.failures().find(|it| it.name == CheckName::Record).map(|it| it.span);
    for failure in story.failures() {
        let form = match failure.name {
            CheckName::ChangedFilesListed if empty_list == Some(failure.span) => continue,
            CheckName::ChangedFilesListed if is_committed => "unlisted-in-commits",
            CheckName::ChangedFilesListed => "unlisted",
            CheckName::ListedFilesExist => "listed-files",
            CheckName::Record => "record",
            CheckName::TasksTicked => "tasks",
            CheckName::TickedWorkExists => "created-files",
            CheckName::ReviewDealtWith => "review",
            CheckName::DeferralsKept | CheckName::GoalUnchanged => "deferrals",
        };
        let lacks_only_model =
            failure.items.len() == 1 && cx.text[failure.span].contains(placeholders::MODEL);
        let message = verify::text::sentence(&story, failure);
        let mut report = cx
            .report(failure.span, message)
            .form(form)
            .guess_if(lacks_only_model)
            .of_finished_work(is_done);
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
