//! The files of one sprint: a tracker with its stories and plans, or the stories that no tracker follows.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::{Catalog, StoryFile, owners, story_list};
use crate::language::{Id, WrittenId, mentions};
use crate::links::Folders;
use crate::project::{Document, Query, Snapshot};
use crate::sprint::facts::{Artifact, opening};

#[derive(Debug, Default)]
pub struct Sources {
    pub project: Utf8PathBuf,
    pub tracker: Option<Utf8PathBuf>,
    /// The epics and PRDs in reach, the most telling first.
    pub plans: Vec<Utf8PathBuf>,
    /// Those of `plans` whose stories show that they are this product's.
    proven_plans: Vec<Utf8PathBuf>,
    /// The files whose names can be read as each id.
    named: BTreeMap<Id, Vec<Utf8PathBuf>>,
    /// The ids of `plainly_named`.
    plain: OnceLock<FxHashSet<Id>>,
    story_folder: Utf8PathBuf,
    gates: BTreeMap<Id, Utf8PathBuf>,
    /// The stories and specs that have no id.
    pub unnumbered: Vec<Utf8PathBuf>,
}

/// Those of a project. Plans are read as they are saved, so that typing in one outdates little.
struct AllSources;
/// That of a document.
struct Governing;

impl Query for AllSources {
    type Value = Arc<[Arc<Sources>]>;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Self::Value {
        let catalog = Catalog::of(snapshot, project);
        let gates = catalog.of_kind(Artifact::Gate);
        let gates: BTreeMap<_, _> = gates
            .filter_map(|it| Some((WrittenId::in_name(it.file_name()?).first()?.id, it.clone())))
            .collect();
        let trackers = catalog.trackers.iter().map(|it| Some(it.path.clone())).chain([None]);
        let new = |tracker| Sources {
            project: project.to_owned(),
            tracker,
            gates: gates.clone(),
            story_folder: Folders::of(snapshot, project).implementation.clone(),
            ..Sources::default()
        };
        let mut all: Vec<_> = trackers.map(new).collect();
        let untracked = catalog.trackers.len();
        for plan in catalog.of_kind(Artifact::Epics).chain(catalog.of_kind(Artifact::Prd)) {
            let owners = if untracked > 1 {
                snapshot.saved_document(plan).and_then(|it| owners::of_plan(&catalog, &it))
            } else {
                None
            };
            let near = owners::of_other(&catalog, plan);
            let is_named = catalog.trackers.iter().any(|it| it.is_named_in(project, plan));
            for (index, sources) in all.iter_mut().enumerate() {
                let is_proven = owners.as_ref().is_some_and(|it| it.contains(&index));
                if is_proven
                    || index == untracked
                    || (owners.is_none() && (near.contains(&index) || !is_named))
                {
                    sources.plans.push(plan.clone());
                }
                sources.proven_plans.extend(is_proven.then(|| plan.clone()));
            }
        }
        let listed = story_list::files(snapshot, &catalog);
        for story in catalog.of_kind(Artifact::Story).filter(|it| !listed.contains(*it)) {
            let (ids, trackers) = (ids_of(snapshot, &catalog, story), &catalog.trackers);
            let mut owners = owners::of_story(&catalog, story);
            // Trackers that share a folder are told apart by their plans, and then by their ids.
            owners::narrow(&mut owners, |index| {
                let mut plans =
                    all[index].proven_plans.iter().filter_map(|it| snapshot.saved_document(it));
                plans.any(|plan| owners::lays_out(&plan, story))
            });
            owners::narrow(&mut owners, |index| {
                ids.iter().any(|id| trackers[index].keys.contains_key(id))
            });
            owners::narrow(&mut owners, |index| {
                ids.iter().any(|&id| trackers[index].has_epic_of(id))
            });
            owners.extend(owners.is_empty().then_some(untracked));
            for owner in owners {
                all[owner].unnumbered.extend(ids.is_empty().then(|| story.clone()));
                for &id in &ids {
                    all[owner].named.entry(id).or_default().push(story.clone());
                }
            }
        }
        for (index, sources) in all.iter_mut().enumerate() {
            sources
                .plans
                .sort_by_cached_key(|plan| !owners::of_other(&catalog, plan).contains(&index));
        }
        all.into_iter().map(Arc::new).collect()
    }
}

/// The ids that a story's name can be read as; else the one in its saved title.
fn ids_of(snapshot: &Snapshot, catalog: &Catalog, story: &Utf8Path) -> Vec<Id> {
    let name = story.file_name().unwrap_or_default();
    let mut named = WrittenId::in_name(name);
    // A build names its spec after any issue, as in `spec-gh-47-login.md`.
    let has_key = |id| catalog.trackers.iter().any(|it| it.keys.contains_key(&id));
    named.retain(|it| !name.starts_with("spec-") || !it.id.has_series() || has_key(it.id));
    if !named.is_empty() {
        return named.iter().map(|written| written.id).collect();
    }
    let titled = || Some(opening::title(&snapshot.saved_document(story)?)?.id);
    titled().into_iter().collect()
}

impl Query for Governing {
    type Value = Arc<Sources>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let project = snapshot.place(path).map(|it| it.project.clone());
        project.map(|it| Sources::owners(snapshot, &it, path).swap_remove(0)).unwrap_or_default()
    }
}

impl Sources {
    /// One for each tracker, the main one first, and last one with no tracker.
    pub fn all(snapshot: &Snapshot, project: &Utf8Path) -> Arc<[Arc<Self>]> {
        snapshot.get::<AllSources>(project)
    }

    /// The one that a document takes part in.
    pub fn of(snapshot: &Snapshot, document: &Document) -> Arc<Self> {
        snapshot.get::<Governing>(&document.path)
    }

    /// Those that a file or a folder may belong to, the likeliest first. There is at least one.
    pub fn owners(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Vec<Arc<Self>> {
        let (all, catalog) = (Self::all(snapshot, project), Catalog::of(snapshot, project));
        let is_proven = |it: &&Arc<Self>| {
            it.tracker.as_deref() == Some(path)
                || it.proven_plans.iter().any(|it| it == path)
                || it.has_file(path)
        };
        let proven: Vec<_> = all.iter().filter(is_proven).cloned().collect();
        if !proven.is_empty() {
            return proven;
        }
        let mut likely = owners::of_story(&catalog, path);
        let name = path.file_name().unwrap_or_default();
        if likely.is_empty() || WrittenId::in_name(name).is_empty() {
            likely = owners::of_other(&catalog, path);
        }
        // `epic-7-retro.md` is about a product that has an epic 7.
        if let Some(mention) = mentions::find(name).first() {
            likely.sort_by_key(|&it| !catalog.trackers[it].has_epic_of(mention.id));
        }
        likely.extend(likely.is_empty().then_some(0));
        likely.into_iter().map(|it| Arc::clone(&all[it])).collect()
    }

    /// The path by which queries about this product know it.
    pub fn key(&self) -> &Utf8Path {
        self.tracker.as_ref().unwrap_or(&self.project)
    }

    pub fn with_key(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let folder = if snapshot.is_folder(key) { Some(key) } else { key.parent() };
        let all = folder
            .and_then(|it| Folders::nearest(snapshot, it))
            .map(|it| Self::all(snapshot, &it.project));
        all.and_then(|all| all.iter().find(|it| it.key() == key).cloned()).unwrap_or_default()
    }

    /// Whether the two trackers follow the same stories, so that an id means the same in both.
    pub fn is_kin(&self, other: &Self) -> bool {
        let shares_file =
            |(id, paths): (&Id, &Vec<_>)| other.named(*id).iter().any(|it| paths.contains(it));
        self.tracker == other.tracker
            || self.proven_plans.iter().any(|it| other.proven_plans.contains(it))
            || self.named.iter().any(shares_file)
    }

    fn has_file(&self, path: &Utf8Path) -> bool {
        let readings = WrittenId::in_name(path.file_name().unwrap_or_default());
        if readings.is_empty() {
            return self.named.values().flatten().chain(&self.unnumbered).any(|it| it == path);
        }
        readings.iter().flat_map(|it| self.named(it.id)).any(|it| it == path)
    }

    pub fn named_ids(&self) -> impl Iterator<Item = Id> {
        self.named.keys().copied()
    }

    /// The story, plans, reports and specs that are named after `id`.
    pub fn named(&self, id: Id) -> &[Utf8PathBuf] {
        self.named.get(&id).map_or(&[], |it| it)
    }

    pub fn gate(&self, id: Id) -> Option<&Utf8Path> {
        self.gates.get(&id).map(|it| &**it)
    }

    /// The files that may be the story of `id`, the likeliest first.
    pub fn candidates(&self, snapshot: &Snapshot, id: Id) -> Vec<StoryFile> {
        let files = self.named(id).iter().filter_map(|path| StoryFile::at(snapshot, path));
        StoryFile::rank(files.filter(|it| it.id == id && it.is_sure).collect())
    }

    pub fn story(&self, snapshot: &Snapshot, id: Id) -> Option<StoryFile> {
        self.candidates(snapshot, id).into_iter().next()
    }

    /// The story of `id`, and after it each other story that has the same id.
    pub fn stories(&self, snapshot: &Snapshot, id: Id) -> Vec<StoryFile> {
        let files = self.candidates(snapshot, id);
        let mut stories = Vec::new();
        for file in files {
            if stories.iter().all(|kept| file.is_rival_of(kept)) {
                stories.push(file);
            }
        }
        stories
    }

    /// The only file of `id`, if its name leaves no doubt. It is not opened, so that typing in a
    /// story does not outdate all that mentions it.
    pub fn plainly_named(&self, id: Id) -> Option<&Utf8Path> {
        let [only] = self.named(id) else { return None };
        let is_plain = |(id, paths): &(&Id, &Vec<Utf8PathBuf>)| {
            let stem = paths[0].file_stem().unwrap_or_default();
            WrittenId::in_name(stem).len() == 1
                && !id.has_series()
                && paths[0].starts_with(&self.story_folder)
        };
        let all = || self.named.iter().filter(is_plain).map(|(id, _)| *id).collect();
        self.plain.get_or_init(all).contains(&id).then_some(only)
    }
}
