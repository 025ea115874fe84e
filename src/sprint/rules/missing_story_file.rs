use crate::check::{Check, Evidence, Rule};
use crate::language::{Status, prose};
use crate::sprint::facts::tracker::Row;
use crate::sprint::read::Planned;

pub static RULE: Rule = Rule {
    name: "missing-story-file",
    evidence: Evidence::Contradiction,
    summary: "The tracker says that a story has begun, and it has no file",
    explanation: "`ready-for-dev` tells the developer agent to open the story's file, and `in-progress` and `review` to
go on with it. Write the story, or set it back to `backlog`. It is a hint for stories that are done, and where no story has a file, as when the files are not committed.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tracked) = super::tracker(cx) else { return };
    let (sources, planned) = (&tracked.sources, Planned::of(cx.snapshot, &tracked.sources));
    let has_begun =
        |row: &&Row| row.status.is_some_and(|it| (Status::Ready..=Status::Done).contains(&it));
    let has_nothing = |row: &&Row| {
        let mut own = sources.named_ids().filter(|it| it.lineage().any(|it| it == row.id));
        let is_done_in_plan =
            planned.stories.get(&row.id).is_some_and(|it| it.item.status == Some(Status::Done));
        sources.named(row.id).is_empty() && own.next().is_none() && !is_done_in_plan
    };
    let begun: Vec<_> = tracked.stories().filter(has_begun).collect();
    let lacking: Vec<_> = begun.iter().copied().filter(has_nothing).collect();
    let keeps_files = lacking.len() < begun.len();
    let (done, open): (Vec<_>, Vec<_>) =
        lacking.into_iter().partition(|it| it.status == Some(Status::Done));
    let done = if keeps_files { done } else { Vec::new() };
    for (rows, is_done) in [(open, false), (done, true)] {
        let Some(first) = rows.first() else { continue };
        let others = if rows.len() > 1 {
            format!(", nor for {}", prose::listed(rows[1..].iter().map(|it| it.id)))
        } else {
            String::new()
        };
        let message = format!(
            "story {} is `{}`, but there is no file for it{others}; write it, or correct the status",
            first.id, &cx.text[first.value]
        );
        super::report_together(cx, &rows.iter().map(|it| it.value).collect::<Vec<_>>(), message)
            .guess_if(!keeps_files)
            .of_finished_work(is_done);
    }
}
