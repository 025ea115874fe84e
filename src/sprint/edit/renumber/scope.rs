//! Which files a new number may touch.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Renumbering, holder};
use crate::language::Id;
use crate::project::Snapshot;
use crate::sprint::edit::layout;
use crate::sprint::facts::kinds::StoryId;
use crate::sprint::read::{Planned, Sources, Tracked};

/// So many stories that no product has are no slip, but another numbering.
const STRANGERS: usize = 3;

/// What the changing id means in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Ours,
    /// The file may be about either of two products that both use the id.
    Unsure,
    Theirs,
    /// It is ours, in a file that tells how things were.
    Record,
    /// It is ours, in a summary that BMad's build compiles again once the epics are newer.
    Compiled,
    /// The file is no artifact: a README, or code.
    Outside,
}

impl Meaning {
    /// Why an id in such a file is not changed.
    pub fn reason_to_stay(self) -> Option<&'static str> {
        match self {
            Self::Ours => None,
            Self::Unsure | Self::Theirs => Some("may be another product's"),
            Self::Record => Some("is in a record of the past"),
            Self::Compiled => Some("is in a summary that BMad will compile again"),
            Self::Outside => Some("is outside the sprint's documents"),
        }
    }
}

pub struct Scope<'a> {
    snapshot: &'a Snapshot,
    sources: &'a Sources,
    /// The product, and the other trackers of the same stories.
    pub kin: Vec<Arc<Sources>>,
    /// The other products that use the old id or the new one.
    rivals: Vec<Arc<Sources>>,
    planned: Arc<Planned>,
    estranged: Vec<Utf8PathBuf>,
    change: Renumbering,
}

impl<'a> Scope<'a> {
    pub fn new(snapshot: &'a Snapshot, sources: &'a Sources, change: Renumbering) -> Self {
        let all = Sources::all(snapshot, &sources.project);
        let (kin, mut rivals): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|it| sources.is_kin(it));
        let uses = |other: &Sources, id| match other.tracker {
            Some(_) => holder(snapshot, other, id, change.is_epic).is_some(),
            // It sees every plan, so only its files are its own.
            None => {
                other.named_ids().any(|it| it.is_within(id) && other.story(snapshot, it).is_some())
            }
        };
        let ids = || change.steps().flat_map(|(from, to)| [from, to]).chain([change.from]);
        rivals.retain(|it| ids().any(|id| uses(it, id)));
        let estranged = estranged(snapshot, &sources.project, &all);
        Self {
            snapshot,
            sources,
            kin,
            rivals,
            planned: Planned::of(snapshot, sources),
            estranged,
            change,
        }
    }

    /// Like `meaning`, but for the words of a file, which may stay though it is ours.
    pub fn meaning_of_text(&self, path: &Utf8Path) -> Meaning {
        let name = path.file_name().unwrap_or_default();
        let epic = name.strip_prefix("epic-").and_then(|it| it.strip_suffix("-context.md"));
        let is_outdated =
            !self.change.is_epic && epic.and_then(Id::parse) == Some(self.change.from.epic());
        match self.meaning(path) {
            Meaning::Ours
                if self.snapshot.document(path).is_some_and(|it| it.kind().is_record(&it)) =>
            {
                Meaning::Record
            }
            Meaning::Ours if is_outdated => Meaning::Compiled,
            meaning => meaning,
        }
    }

    /// Whether the file lays out a story under the id and the title that the product gives it.
    fn repeats_our_plan(&self, path: &Utf8Path) -> bool {
        self.snapshot.document(path).is_some_and(|document| {
            layout::items(&document).filter(|it| !it.is_epic && !it.title.is_empty()).any(|item| {
                self.planned.stories.get(&item.id).is_some_and(|ours| {
                    !self.planned.foreign.contains(&ours.document.path)
                        && *ours.title() == document.text()[item.title]
                })
            })
        })
    }

    pub fn meaning(&self, path: &Utf8Path) -> Meaning {
        let holds_our_plan = |folder: &Utf8Path| {
            self.sources.key().starts_with(folder)
                || self
                    .planned
                    .stories
                    .values()
                    .any(|it| it.is_binding && it.document.path.starts_with(folder))
        };
        let is_by = |plan: &Utf8Path| {
            plan.parent().is_some_and(|it| path.starts_with(it) && !holds_our_plan(it))
                && !self.repeats_our_plan(path)
        };
        if self.planned.foreign.iter().any(|it| it == path || is_by(it)) {
            return Meaning::Unsure;
        }
        let owners = Sources::owners(self.snapshot, &self.sources.project, path);
        let has_owner_in = |all: &[Arc<Sources>]| {
            owners.iter().any(|it| all.iter().any(|other| other.tracker == it.tracker))
        };
        match (has_owner_in(&self.kin), has_owner_in(&self.rivals)) {
            (_, false) if self.estranged.iter().any(|it| path.starts_with(it)) => Meaning::Unsure,
            (_, false) => Meaning::Ours,
            (true, true) => Meaning::Unsure,
            (false, true) => Meaning::Theirs,
        }
    }
}

/// The top folders that hold no part of a sprint and speak of stories that no product has, such as
/// the `docs` of an earlier system.
fn estranged(snapshot: &Snapshot, project: &Utf8Path, all: &[Arc<Sources>]) -> Vec<Utf8PathBuf> {
    let top = |path: &Utf8Path| Some(project.join(path.strip_prefix(project).ok()?.iter().next()?));
    let (mut known, mut homes) = (BTreeSet::new(), BTreeSet::new());
    for sources in all {
        let (planned, tracked) = (Planned::of(snapshot, sources), Tracked::of(snapshot, sources));
        let files: Vec<_> =
            sources.named_ids().filter_map(|it| sources.story(snapshot, it)).collect();
        let ids = planned.stories.keys().copied().chain(tracked.stories().map(|it| it.id));
        known.extend(ids.chain(files.iter().map(|it| it.id)).flat_map(Id::lineage));
        let documents = planned.stories.values().map(|it| &it.document).chain(&tracked.document);
        homes.extend(
            documents.chain(files.iter().map(|it| &it.document)).filter_map(|it| top(&it.path)),
        );
    }
    let mut strangers = BTreeMap::<_, BTreeSet<_>>::new();
    for document in super::documents(snapshot, project) {
        let Some(folder) = top(&document.path).filter(|it| !homes.contains(it)) else { continue };
        let named = document.facts.references.iter().filter(|it| it.is::<StoryId>());
        let ids = named.filter_map(|it| Id::parse(&document.text()[it.span]));
        strangers.entry(folder).or_default().extend(ids.filter(|it| !known.contains(it)));
    }
    strangers.into_iter().filter(|(_, ids)| ids.len() >= STRANGERS).map(|(it, _)| it).collect()
}
