use crate::check::{Check, Evidence, Rule};
use crate::language::{Status, prose};
use crate::project::paths;
use crate::sprint::edit::new_rows;
use crate::sprint::facts::{details, outline_of};
use crate::sprint::read::{Catalog, Planned, Sources, Tracked, missing};

pub static RULE: Rule = Rule {
    name: "untracked-story",
    evidence: Evidence::Contradiction,
    summary: "A story has no key in the tracker",
    explanation: "No workflow will pick the story up. The stories of one epics file are one finding there, and those
that have only a file are one finding in the first. Stories that are all finished, of an earlier sprint or of a draft
plan are a hint. One that was split into tracked parts, removed or deferred needs no key.

The fix adds them with the status of their files, as `callsheet sprint sync` does.",
    check,
};

fn check(cx: &mut Check) {
    let has_outline = !outline_of(cx.document).is_empty();
    if !has_outline && super::story(cx).is_none_or(|(tracked, file)| tracked.covers(file.id)) {
        return;
    }
    let tracked = Tracked::of(cx.snapshot, &Sources::of(cx.snapshot, cx.document));
    let Some(tracker) = tracked.sound() else { return };
    let planned = Planned::of(cx.snapshot, &tracked.sources);
    let mut stories = missing::stories(cx.snapshot, &tracked);
    stories.retain(|it| {
        let is_at_heading =
            planned.stories.get(&it.id).is_some_and(|entry| entry.document.path == it.place.0);
        let is_here = if has_outline { it.place.0 == cx.document.path } else { !is_at_heading };
        is_here && it.status.is_some() && tracked.buried.iter().all(|row| row.id != it.id)
    });
    let is_over = |story: &missing::Untracked| {
        story.status.is_some_and(|it| it.is_finished() || it.is_shelved())
    };
    stories.sort_by_cached_key(is_over);
    let Some((first, others)) =
        stories.split_first().filter(|(it, _)| it.place.0 == cx.document.path)
    else {
        return;
    };
    let (noun, verb, them) =
        if others.is_empty() { ("story", "has", "it") } else { ("stories", "have", "them") };
    let is_proposed = has_outline
        && details(cx.document).is_some_and(|plan| {
            plan.story.status() == Some(Status::Draft)
                && plan.outline.iter().all(|it| !tracked.covers(it.id))
        })
        && stories.iter().all(|it| it.status == Some(Status::Backlog));
    let ids = prose::listed(stories.iter().map(|it| it.id));
    let project = &tracked.sources.project;
    let is_main = Sources::all(cx.snapshot, project)[0].tracker == tracked.sources.tracker;
    let choice = if is_main {
        String::new()
    } else {
        format!(" --tracker {}", paths::relative(&tracker.path, project))
    };
    let message = format!(
        "{noun} {ids} {verb} no key in the tracker; add {them}, or run `callsheet sprint sync{choice}`"
    );
    let is_past = is_over(first) || !Catalog::of(cx.snapshot, project).is_in_force(&tracker.path);
    let report = cx
        .report(first.place.1, message)
        .guess_if(is_proposed)
        .of_finished_work(is_past)
        .caused_by(tracker.path.as_str());
    let report = others.iter().fold(report, |report, it| {
        report.related(&it.place.0, it.place.1, format!("story {} has no key", it.id))
    });
    if let Some(plan) = new_rows::plan(&tracked, &missing::rows_for(&tracked, &stories, [].into()))
    {
        report.plan(format!("Add {them} to the tracker {}", tracker.file_name()), plan);
    }
}
