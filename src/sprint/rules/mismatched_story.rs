use crate::check::{Check, Evidence, Rule};
use crate::language::Status;
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::read::likeness::{self, Likeness};
use crate::sprint::read::{Planned, StoryFile, Tracked};

pub static RULE: Rule = Rule {
    name: "mismatched-story",
    evidence: Evidence::Contradiction,
    summary: "The tracker, the epics and the story files give one id to different stories",
    explanation: "A story was inserted or replaced in one place and not in the others, so its status now stands for
other work. It is reported when two titles have no word in common; a key that shortens or rewords its
title is fine, and so is a tracker that translates its titles. For finished work it is a hint.",
    check,
};

fn check(cx: &mut Check) {
    if let Some((tracked, file)) = super::story(cx) {
        in_story(cx, &tracked, &file);
    } else if let Some(tracked) = super::tracker(cx) {
        in_tracker(cx, &tracked);
    }
}

fn in_story(cx: &mut Check, tracked: &Tracked, file: &StoryFile) {
    let (id, sources) = (file.id, &tracked.sources);
    let planned = Planned::of(cx.snapshot, sources);
    // Two files with one id are `duplicate-story`.
    let has_rival = sources.stories(cx.snapshot, id).len() > 1
        || tracked
            .file(cx.snapshot, id)
            .is_some_and(|it| it.document.path != file.document.path && file.is_rival_of(&it));
    if has_rival {
        return;
    }
    let entry = planned.stories.get(&id).filter(|it| it.is_binding && !it.item.is_shelved());
    if let Some(entry) =
        entry.filter(|it| likeness::of_file(file, id, it.title()) == Likeness::Different)
    {
        let message = format!(
            "story {id} is \"{}\" in the epics, which is other work; renumber or retitle one of them",
            entry.title().trim_matches('"')
        );
        // A plan that was rewritten leaves all of its files behind at once.
        cx.report(file.span(), message).caused_by(entry.document.path.as_str()).related(
            &entry.document.path,
            entry.item.span,
            "the story in the epics",
        );
    } else if let Some(row) = tracked.row(id, Role::Story)
        && entry.is_none()
        && likeness::of_file(file, id, tracked.slug(row)) == Likeness::Different
    {
        let message = format!(
            "story {id} is `{}` in the tracker, which is other work; renumber one of them",
            tracked.text(row.key)
        );
        cx.report(file.span(), message)
            .caused_by(format!("{} {}", sources.key(), id.epic()))
            .related(sources.key(), row.key, "the tracker's key");
    }
}

fn in_tracker(cx: &mut Check, tracked: &Tracked) {
    let planned = Planned::of(cx.snapshot, &tracked.sources);
    let compared = tracked
        .stories()
        .filter(|it| tracked.rows_of(it.id, Role::Story).count() == 1)
        .filter_map(|row| {
            let entry =
                planned.stories.get(&row.id).filter(|it| it.is_binding && !it.item.is_shelved())?;
            Some((row, entry, likeness::of(tracked.slug(row), entry.title())))
        });
    let compared: Vec<_> = compared.collect();
    let is_shifted = |row: &Row| {
        planned
            .stories
            .values()
            .any(|it| likeness::of(tracked.slug(row), it.title()) == Likeness::Same)
    };
    // Keys that all differ may translate their titles. One that fits another heading shows a shift.
    let is_alone = |row: &Row| {
        let mut others = compared.iter().filter(|it| it.0.epic == row.epic && it.0.id != row.id);
        others.clone().any(|it| it.2 == Likeness::Same)
            && others.all(|it| it.2 != Likeness::Different)
    };
    let differing = compared.iter().filter(|(row, _, likeness)| {
        *likeness == Likeness::Different
            && (is_alone(row) || is_shifted(row))
            && tracked.file_of(cx.snapshot, row).is_none()
    });
    let differing: Vec<_> = differing.collect();
    for epic in differing.chunk_by(|a, b| a.0.epic == b.0.epic) {
        let (row, entry, _) = epic[0];
        let is_live = epic.iter().any(|it| !it.0.status.is_some_and(Status::is_finished));
        let message = format!(
            "story {} is \"{}\" in the epics, which is other work than this key names; correct one of them",
            row.id,
            entry.title().trim_matches('"')
        );
        let spans: Vec<_> = epic.iter().map(|it| it.0.key).collect();
        super::report_together(cx, &spans, message)
            .of_finished_work(!is_live)
            .caused_by(entry.document.path.as_str())
            .related(&entry.document.path, entry.item.span, "the story in the epics");
    }
}
