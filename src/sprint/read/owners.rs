//! Which tracker a file belongs to, where a project has several. Trackers are given by their index
//! in the catalog.

use camino::Utf8Path;

use super::tracker_file::TrackerFile;
use super::{Catalog, classify, titles};
use crate::language::WrittenId;
use crate::project::Document;
use crate::sprint::facts::details;
use crate::sprint::facts::outline::Item;

/// Keeps those of `trackers` that pass, unless none does.
pub fn narrow(trackers: &mut Vec<usize>, passes: impl Fn(usize) -> bool) {
    if trackers.len() > 1 && trackers.iter().any(|&index| passes(index)) {
        trackers.retain(|&index| passes(index));
    }
}

fn those(catalog: &Catalog, passes: impl Fn(&TrackerFile) -> bool) -> Vec<usize> {
    (0..catalog.trackers.len()).filter(|&index| passes(&catalog.trackers[index])).collect()
}

/// The trackers that have the file's name as a key, else those whose story folder holds it.
pub fn of_story(catalog: &Catalog, path: &Utf8Path) -> Vec<usize> {
    let (stem, all) = (path.file_stem().unwrap_or_default(), &catalog.trackers);
    let is_archived = |path: &Utf8Path| classify::is_archived(&catalog.project, path);
    let mut holding = those(catalog, |tracker| {
        path.starts_with(&tracker.stories) && is_archived(path) == is_archived(&tracker.path)
    });
    // Of trackers that lie side by side, the one that has the story's epic is meant.
    let ids = WrittenId::in_name(stem);
    let has_epic = |index: usize| {
        all[index]
            .keys
            .keys()
            .any(|key| ids.iter().any(|written| written.id.shares_epic_with(*key)))
    };
    if holding.windows(2).all(|pair| all[pair[0]].folder() == all[pair[1]].folder()) {
        narrow(&mut holding, has_epic);
    }
    let depth = |index: usize| {
        let tracker = &all[index];
        let is_beside = path.starts_with(tracker.folder());
        (
            tracker.stories.iter().count(),
            if is_beside { tracker.folder().iter().count() } else { 0 },
        )
    };
    let innermost = holding.iter().map(|&index| depth(index)).max();
    holding.retain(|&index| Some(depth(index)) == innermost);

    let mut keyed = those(catalog, |tracker| tracker.has_key_for(stem));
    // A tracker with no story folder of its own follows its keys wherever they are, and one that
    // was copied to a new home still follows them in the old.
    narrow(&mut keyed, |index| {
        let tracker = &all[index];
        let is_copy = is_archived(path) == is_archived(&tracker.path)
            && holding.iter().any(|&holder| all[holder].stories == tracker.stories);
        is_copy || tracker.stories == catalog.project
    });
    if keyed.is_empty() { holding } else { keyed }
}

/// The trackers most of whose keys for the plan's stories spell their titles; `None` if it lays
/// out no story. One plan may feed several trackers, a sprint each.
pub fn of_plan(catalog: &Catalog, plan: &Document) -> Option<Vec<usize>> {
    let stories: Vec<_> = details(plan)?.outline.iter().filter(|item| !item.is_epic).collect();
    stories.first()?;
    let spelt = |tracker: &TrackerFile| {
        let is_spelt = |item: &&&Item| {
            let title = &plan.text()[item.title];
            tracker.keys_of(item.id).any(|key| titles::agree(titles::slug(key, item.id), title))
        };
        stories.iter().filter(is_spelt).count()
    };
    let keyed = |tracker: &TrackerFile| {
        stories.iter().filter(|item| tracker.keys_of(item.id).next().is_some()).count()
    };
    let mut owners = those(catalog, |tracker| spelt(tracker) * 2 > keyed(tracker));
    if owners.is_empty() {
        owners = those(catalog, |_| true);
        narrow(&mut owners, |index| spelt(&catalog.trackers[index]) > 0);
        narrow(&mut owners, |index| !catalog.trackers[index].keys.is_empty());
        by_place(catalog, &plan.path, &mut owners);
        owners.truncate(1);
    }
    Some(owners)
}

/// Whether `plan` has a story with the id and the title that `file` is named after.
pub fn lays_out(plan: &Document, file: &Utf8Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    let readings = WrittenId::in_name(stem);
    details(plan).into_iter().flat_map(|it| &it.outline).any(|item| {
        readings.iter().any(|it| it.id == item.id)
            && titles::agree(titles::slug(stem, item.id), &plan.text()[item.title])
    })
}

/// The trackers that any other file or folder may be about.
pub fn of_other(catalog: &Catalog, path: &Utf8Path) -> Vec<usize> {
    let mut owners = those(catalog, |_| true);
    by_place(catalog, path, &mut owners);
    owners
}

/// A product's name in the path decides, as `kiosk` does in `epics-kiosk.md`; else the nearest
/// folder. A product that has a folder of its own keeps its files there.
fn by_place(catalog: &Catalog, path: &Utf8Path, trackers: &mut Vec<usize>) {
    let all = &catalog.trackers;
    narrow(trackers, |index| all[index].is_named_in(&catalog.project, path));
    let shared =
        |index: usize| all[index].folder().iter().zip(path).take_while(|(a, b)| a == b).count();
    let nearest = trackers.iter().map(|&index| shared(index)).max();
    trackers.retain(|&index| Some(shared(index)) == nearest);
    narrow(trackers, |index| !all[index].has_own_folder);
}
