use crate::check::{Check, Evidence, Rule};
use crate::language::{Status, prose};
use crate::sprint::facts::tracker::Row;
use crate::sprint::read::Planned;

pub static RULE: Rule = Rule {
    name: "unplanned-story",
    evidence: Evidence::Contradiction,
    summary: "A story is not in the epics",
    explanation: "A key with no heading in the epics and no file gives an agent nothing to write the story from, and
BMad's sprint script drops it when it regenerates the tracker. Such keys are one warning. A story that
has a file, or is finished, gets a hint. The parts of a split story, such as 2.1a, are covered by the
heading of 2.1.",
    check,
};

fn check(cx: &mut Check) {
    if let Some(tracked) = super::tracker(cx) {
        let planned = Planned::of(cx.snapshot, &tracked.sources);
        // An epic whose stories are not laid out anywhere is planned some other way.
        let is_laid_out = |row: &Row| planned.stories.keys().any(|it| it.epic() == row.id.epic());
        let has_nothing =
            |row: &&Row| !planned.covers(row.id) && tracked.sources.named(row.id).is_empty();
        let rows = tracked.stories().filter(|it| {
            !planned.stories.is_empty()
                && !it.status.is_some_and(Status::is_shelved)
                && has_nothing(it)
        });
        // So is one that the plan lacks, if stories of it are written.
        let is_unbacked = |row: &Row| {
            let epic = row.id.epic();
            !planned.epics.contains_key(&epic)
                && !tracked.sources.named_ids().any(|it| it.epic() == epic)
        };
        let is_live =
            |row: &&Row| row.status != Some(Status::Done) && (is_laid_out(row) || is_unbacked(row));
        let (live, others): (Vec<_>, Vec<_>) = rows.partition(is_live);
        for (rows, evidence) in [(live, Evidence::Contradiction), (others, Evidence::Guess)]
            .into_iter()
            .filter(|(it, _)| !it.is_empty())
        {
            let (noun, verb, them) =
                if rows.len() == 1 { ("story", "is", "it") } else { ("stories", "are", "them") };
            let ids = prose::listed(rows.iter().map(|it| it.id));
            let message = format!(
                "{noun} {ids} {verb} not in the epics; add {them} there, or regenerating the tracker will drop {them}"
            );
            super::report_together(cx, &rows.iter().map(|it| it.key).collect::<Vec<_>>(), message)
                .evidence(evidence);
        }
    } else if let Some((tracked, file)) = super::story(cx) {
        let planned = Planned::of(cx.snapshot, &tracked.sources);
        if !planned.stories.is_empty() && !planned.covers(file.id) {
            let message = format!("story {} is not in the epics; add it to its epic", file.id);
            cx.report(file.span(), message).evidence(Evidence::Guess);
        }
    }
}
