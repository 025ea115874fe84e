use camino::Utf8Path;

use crate::check::{Check, Evidence, Rule};
use crate::language::{self, Status};
use crate::sprint::facts::outline_of;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::likeness::{self, Likeness};
use crate::sprint::read::{Planned, Sources};

pub static RULE: Rule = Rule {
    name: "duplicate-story",
    evidence: Evidence::Contradiction,
    summary: "Two stories have one id",
    explanation: "Two headings of one epics file, two story files or two tracker keys give the same id to stories with
different titles. Workflows find a story by its id, so one of the two is passed over. Give one another
id. Copies, reports and specs of a story do not count, and where both are finished, or the tracker
names only the other of a finished one, it is a hint.",
    check,
};

fn check(cx: &mut Check) {
    let are_finished = |statuses: [Option<Status>; 2]| {
        statuses.iter().all(|it| it.is_some_and(Status::is_finished))
    };
    if let Some((tracked, file)) = super::story(cx) {
        let first = tracked
            .file(cx.snapshot, file.id)
            .or_else(|| tracked.sources.story(cx.snapshot, file.id));
        let Some(first) = first.filter(|it| it.document.path != cx.document.path) else {
            return;
        };
        // Where each has a key of its own, the tracker has the finding.
        if file.is_rival_of(&first) && tracked.row_of(cx.snapshot, &file).is_none() {
            let message = format!(
                "{} is story {} too; give one of them another id",
                first.document.file_name(),
                file.id
            );
            // A second folder of stories is most often another product's.
            let is_one_set =
                stories_folder(&first.document.path) == stories_folder(&cx.document.path);
            // The tracker has moved on from a finished story of an earlier plan.
            let is_past = file.status().is_some_and(Status::is_finished)
                && (first.status().is_some_and(Status::is_finished)
                    || tracked.row_of(cx.snapshot, &first).is_some());
            cx.report(file.span(), message)
                .guess_if(!is_one_set)
                .of_finished_work(is_past)
                .caused_by(format!("epic {}", file.id.epic()))
                .related(&first.document.path, first.span(), "the other story");
        }
    } else if let Some(tracked) = super::tracker(cx) {
        for row in tracked.stories() {
            let Some(first) = tracked.row(row.id, Role::Story) else { continue };
            let is_closed = [first, row].iter().any(|it| it.status == Some(Status::Closed));
            // `cleanup-2-logs` and `cleanup-2-docs` may well be two parts of one piece of work.
            let is_numbered =
                row.id.depth() > 1 || tracked.text(row.key).starts_with(char::is_uppercase);
            if tracked.text(first.key) != tracked.text(row.key) && !is_closed {
                let is_alike = likeness::of(tracked.slug(first), tracked.slug(row))
                    == Likeness::Same
                    && first.status == row.status;
                let message = format!(
                    "`{}` is story {} too; remove one key, or give it another id",
                    tracked.text(first.key),
                    row.id
                );
                let path = &cx.document.path;
                cx.report(row.key, message)
                    .guess_if(!is_numbered || is_alike)
                    .of_finished_work(are_finished([first.status, row.status]))
                    .related(path, first.key, "the other key");
            }
        }
    } else if !outline_of(cx.document).is_empty() {
        let (planned, path) =
            (Planned::of(cx.snapshot, &Sources::of(cx.snapshot, cx.document)), &cx.document.path);
        // `Story 5.0 - QA Results` is a part of that story's record.
        let is_story = |title: &str| !language::is(|it| it.record, title);
        for entry in
            planned.namesakes.iter().filter(|it| it.document.path == *path && is_story(it.title()))
        {
            let first = &planned.stories[&entry.item.id];
            let message = format!(
                "\"{}\" is story {} too; give one of them another id",
                first.title(),
                entry.item.id
            );
            cx.report(entry.item.span, message)
                .caused_by(format!("{path} {}", entry.item.id.epic()))
                .related(&first.document.path, first.item.span, "the other story");
        }
    }
}

fn stories_folder(path: &Utf8Path) -> Option<&Utf8Path> {
    let named = |name| path.ancestors().find(|it| it.ends_with(name));
    named("implementation-artifacts").or_else(|| named("stories"))
}
