//! The evidence by which a file belongs to one tracker and not to another. Trackers are given by
//! their index in the catalog.

use camino::Utf8Path;

use super::tracker_file::TrackerFile;
use super::{Catalog, classify};
use crate::language::WrittenId;
use crate::project::Document;
use crate::sprint::facts::details;
use crate::sprint::likeness::{self, Likeness};

/// The indexes of the best scores.
fn best<S: Ord>(scores: impl Iterator<Item = Option<S>>) -> Vec<usize> {
    let scores: Vec<_> = scores.collect();
    let top = scores.iter().flatten().max();
    (0..scores.len()).filter(|&it| top.is_some() && scores[it].as_ref() == top).collect()
}

/// Those whose story a file is named after. There may be none.
pub fn of_story(catalog: &Catalog, path: &Utf8Path) -> Vec<usize> {
    let stem = path.file_name().unwrap_or_default().trim_end_matches(".md");
    let (readings, is_archived) =
        (WrittenId::in_name(stem), classify::is_archived(&catalog.project, path));
    best(catalog.trackers.iter().map(|tracker| {
        let keys: Vec<_> = readings.iter().flat_map(|it| tracker.keys_of(it.id)).collect();
        let is_exact = keys.iter().any(|key| key.eq_ignore_ascii_case(stem));
        let is_alike = is_exact
            || keys.iter().any(|key| {
                likeness::of(likeness::slug(key), likeness::slug(stem)) == Likeness::Same
            });
        let is_below = |it: &TrackerFile| {
            it.folder() != tracker.folder()
                && it.folder().starts_with(tracker.folder())
                && path.starts_with(it.folder())
        };
        let is_within = !is_archived
            && path.starts_with(&tracker.stories)
            && !catalog.trackers.iter().any(is_below);
        let has_epic = !keys.is_empty() || readings.iter().any(|it| tracker.has_epic_of(it.id));
        let depth = if is_exact { 0 } else { tracker.stories.iter().count() };
        (is_within || is_alike).then_some((
            is_exact,
            is_within,
            is_alike,
            !keys.is_empty(),
            has_epic,
            depth,
        ))
    }))
}

/// Those that follow the stories of a plan; `None` if it lays out none.
pub fn of_plan(catalog: &Catalog, plan: &Document) -> Option<Vec<usize>> {
    let stories: Vec<_> = details(plan)?.outline.iter().filter(|it| !it.is_epic).collect();
    stories.first()?;
    let count = |tracker: &TrackerFile, least: Likeness| {
        let tracked = stories.iter().filter(|story| {
            tracker
                .keys_of(story.id)
                .any(|key| likeness::of(likeness::slug(key), &plan.text()[story.title]) >= least)
        });
        tracked.count()
    };
    let alike: Vec<_> = catalog.trackers.iter().map(|it| count(it, Likeness::Same)).collect();
    let scores = catalog.trackers.iter().zip(&alike);
    let mut owners = best(scores.map(|(it, alike)| {
        let marks = it.marks_in(&catalog.project, &plan.path);
        let nearness = it.nearness(&catalog.project, &plan.path);
        Some((alike, marks, !it.keys.is_empty(), nearness, count(it, Likeness::Unsure)))
    }));
    owners.truncate(1);
    // One plan may feed several trackers, a sprint each.
    let feeds = |&it: &usize| {
        alike[it] * 2 > stories.len()
            || (alike[it] > 0 && alike[it] * 2 >= catalog.trackers[it].keys.len())
    };
    owners.extend((0..alike.len()).filter(feeds));
    owners.sort_unstable();
    owners.dedup();
    Some(owners)
}

/// Whether `plan` has a story with the id and the title that `file` is named after.
pub fn lays_out(plan: &Document, file: &Utf8Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    let (readings, mut outline) =
        (WrittenId::in_name(stem), details(plan).into_iter().flat_map(|it| &it.outline));
    outline.any(|item| {
        readings.iter().any(|it| it.id == item.id)
            && likeness::of(likeness::slug(stem), &plan.text()[item.title]) == Likeness::Same
    })
}

/// Those that any other file or folder may be about, by its place and its name.
pub fn of_other(catalog: &Catalog, path: &Utf8Path) -> Vec<usize> {
    best(catalog.trackers.iter().map(|it| Some(it.nearness(&catalog.project, path))))
}
