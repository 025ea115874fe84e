//! One tracker with its stories and its epics; or the stories that no tracker follows.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::{Catalog, TrackerFile};
use super::facts::tracker::Role;
use super::facts::{Id, Status, Written};
use super::{Artifact, Folders, Planned, StoryFile, Tracked};
use crate::project::{Document, Snapshot};

#[derive(Debug, Default)]
pub struct Sprint {
    pub project: Utf8PathBuf,
    pub tracker: Option<Utf8PathBuf>,
    /// The epics and PRDs in reach, the most telling first.
    pub plans: Vec<Utf8PathBuf>,
    /// The files whose names can be read as each id.
    named: BTreeMap<Id, Vec<Utf8PathBuf>>,
    /// Those that are the only file of their id, and plainly named.
    plain: BTreeMap<Id, Utf8PathBuf>,
    gates: BTreeMap<Id, Utf8PathBuf>,
}

struct All(Vec<Arc<Sprint>>);
struct Governing(Arc<Sprint>);

impl Sprint {
    /// One for each tracker, the main one first, and last one with no tracker.
    pub fn all(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Arc<Self>> {
        let read = || {
            let catalog = Catalog::of(snapshot, project);
            let trackers = catalog.trackers.iter().map(Some).chain([None]);
            All(trackers.map(|it| Arc::new(Self::read(&catalog, project, it))).collect())
        };
        snapshot.derive(project, read).0.clone()
    }

    /// The one that a document takes part in.
    pub fn of(snapshot: &Snapshot, document: &Document) -> Arc<Self> {
        let find = || {
            let place =
                snapshot.place(&document.path).unwrap_or_else(|| Arc::clone(&document.place));
            Governing(Self::around(snapshot, &place.project, &document.path))
        };
        Arc::clone(&snapshot.derive(&document.path, find).0)
    }

    /// The one that a file takes part in, or that is nearest to a folder.
    pub fn around(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Arc<Self> {
        let (all, catalog) = (Self::all(snapshot, project), Catalog::of(snapshot, project));
        let trackers = || catalog.trackers.iter().enumerate().rev();
        let readings = Written::in_name(path.file_name().unwrap_or_default());
        let holds = |sprint: &Self| {
            readings.iter().filter_map(|it| sprint.named.get(&it.id)).flatten().any(|it| it == path)
        };
        let index = (trackers().find(|(_, it)| it.path == path).map(|(index, _)| index))
            .or_else(|| all.iter().position(|sprint| holds(sprint)))
            .or_else(|| Some(trackers().max_by_key(|(_, it)| closeness(&it.path, path))?.0));
        Arc::clone(&all[index.unwrap_or(0)])
    }

    /// What `derive` knows this sprint by.
    pub(super) fn key(&self) -> &Utf8Path {
        self.tracker.as_ref().unwrap_or(&self.project)
    }

    /// The `T` of this sprint, which is forgotten along with the sprint.
    pub(super) fn derive<T: Any + Send + Sync>(
        &self,
        snapshot: &Snapshot,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        snapshot.derive(self.key(), || {
            Self::all(snapshot, &self.project);
            compute()
        })
    }

    pub fn named_ids(&self) -> impl Iterator<Item = Id> {
        self.named.keys().copied()
    }

    pub fn gate(&self, id: Id) -> Option<&Utf8Path> {
        self.gates.get(&id).map(|it| &**it)
    }

    /// The story of `id`, among the plans, reports and specs that are named after it.
    pub fn story(&self, snapshot: &Snapshot, id: Id) -> Option<StoryFile> {
        let files = self.named.get(&id)?.iter().filter_map(|path| StoryFile::at(snapshot, path));
        let rank = |it: &StoryFile| {
            (
                it.story().status().is_none(),
                it.is_spec(),
                it.story().title.is_none(),
                it.document.path.as_str().len(),
            )
        };
        files.filter(|it| it.id == id).min_by_key(rank)
    }

    /// Where that story is. A name that leaves no doubt is not opened, so that typing in a
    /// story does not outdate all that mentions it.
    pub(super) fn story_path(&self, snapshot: &Snapshot, id: Id) -> Option<Utf8PathBuf> {
        self.plain
            .get(&id)
            .cloned()
            .or_else(|| Some(self.story(snapshot, id)?.document.path.clone()))
    }

    /// Every story's status: the tracker's, else its file's, else backlog.
    pub fn statuses(&self, snapshot: &Snapshot) -> Arc<BTreeMap<Id, Status>> {
        self.derive(snapshot, || {
            let (planned, tracked) = (Planned::of(snapshot, self), Tracked::of(snapshot, self));
            let binding = planned.stories.iter().filter(|(_, it)| it.is_binding);
            let mut all: BTreeMap<_, _> = binding.map(|(id, _)| (*id, Status::Backlog)).collect();
            let files: Vec<_> =
                self.named_ids().filter_map(|id| self.story(snapshot, id)).collect();
            let own = files.iter().map(|it| (it.id, it.story().status()));
            let rows = tracked
                .rows
                .iter()
                .rev()
                .chain(&tracked.buried)
                .filter(|(_, row)| row.role == Role::Story);
            let mut started = BTreeMap::new();
            for (id, status) in own.chain(rows.map(|(id, row)| (*id, row.status))) {
                let known = started.entry(id).or_insert(Status::Backlog);
                *known = status.unwrap_or(*known);
            }
            // A story that was split lives on in its parts.
            for parent in started.keys().filter_map(|id| id.parent()) {
                all.remove(&parent);
            }
            all.append(&mut started);
            all
        })
    }

    fn read(catalog: &Catalog, project: &Utf8Path, tracker: Option<&TrackerFile>) -> Self {
        let stories = || catalog.of_kind(Artifact::Story);
        let home_of = |story: &Utf8Path| {
            let homes =
                catalog.trackers.iter().map(|it| &it.stories).filter(|it| story.starts_with(it));
            homes.max_by_key(|it| it.as_str().len())
        };
        // A main tracker that finds no story where it looks follows those that no other does.
        let main = catalog.trackers.first();
        let adopter = main.filter(|it| !stories().any(|story| story.starts_with(&it.stories)));
        let mut sprint = Self {
            project: project.to_owned(),
            tracker: tracker.map(|it| it.path.clone()),
            ..Self::default()
        };
        for story in stories() {
            if home_of(story).or(adopter.map(|it| &it.stories)) == tracker.map(|it| &it.stories) {
                for reading in Written::in_name(story.file_name().unwrap_or_default()) {
                    sprint.named.entry(reading.id).or_default().push(story.clone());
                }
            }
        }
        for (id, paths) in &sprint.named {
            if let [only] = &paths[..]
                && StoryFile::is_plainly_named(project, only)
            {
                sprint.plain.insert(*id, only.clone());
            }
        }
        let gates = catalog.of_kind(Artifact::Gate);
        sprint.gates = gates
            .filter_map(|it| Some((Written::in_name(it.file_name()?).first()?.id, it.clone())))
            .collect();

        let nearness = |plan: &Utf8Path| tracker.map_or(0, |it| closeness(&it.path, plan));
        let is_anothers = |plan: &Utf8Path| {
            catalog.trackers.iter().any(|it| closeness(&it.path, plan) > nearness(plan))
        };
        let mut plans: Vec<_> = catalog
            .files
            .iter()
            .filter(|(_, kind)| matches!(kind, Artifact::Epics | Artifact::Prd))
            .collect();
        // A sub-project with epics of its own keeps them to itself.
        if tracker.is_some()
            && plans.iter().any(|(path, kind)| *kind == Artifact::Epics && !is_anothers(path))
        {
            plans.retain(|(path, kind)| *kind == Artifact::Prd || !is_anothers(path));
        }
        plans.sort_by_key(|(path, kind)| {
            (*kind == Artifact::Prd, std::cmp::Reverse(nearness(path)))
        });
        sprint.plans = plans.into_iter().map(|(path, _)| path.clone()).collect();
        sprint
    }

    /// Where a tracker for these stories would go.
    pub fn tracker_path(&self, snapshot: &Snapshot) -> Utf8PathBuf {
        let new =
            || Folders::of(snapshot, &self.project).implementation.join(super::folders::TRACKER);
        self.tracker.clone().unwrap_or_else(new)
    }
}

/// How many leading folders two paths share.
pub(super) fn closeness(a: &Utf8Path, b: &Utf8Path) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
