//! What the planning documents define: epics, stories and requirements.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use camino::Utf8Path;

use super::facts::outline::Item;
use super::facts::{Id, requirements};
use super::sprint::closeness;
use super::{Artifact, Catalog, Sprint, details, kind_of};
use crate::project::{Document, Snapshot};
use crate::syntax::Span;

#[derive(Debug)]
pub struct Entry {
    pub document: Arc<Document>,
    pub item: Item,
    /// Whether the tracker answers for it. It does not for a PRD's sketch beside real epics,
    /// or for the epics of an earlier method.
    pub is_binding: bool,
}

#[derive(Debug, Default)]
pub struct Planned {
    pub epics: BTreeMap<Id, Entry>,
    pub stories: BTreeMap<Id, Entry>,
}

impl Entry {
    pub fn title(&self) -> &str {
        &self.document.text()[self.item.title]
    }
}

impl Planned {
    pub fn of(snapshot: &Snapshot, sprint: &Sprint) -> Arc<Self> {
        sprint.derive(snapshot, || {
            let mut planned = Self::default();
            let mut binding = None;
            for document in sprint.plans.iter().filter_map(|path| snapshot.document(path)) {
                let Some(outline) = details(&document).map(|it| &it.outline) else { continue };
                let rank = (
                    kind_of(&document),
                    closeness(sprint.key(), &document.path).min(sprint.key().iter().count() - 1),
                );
                if outline.iter().any(|it| !it.is_epic && it.is_heading) {
                    binding.get_or_insert(rank);
                }
                for &item in outline {
                    let entries =
                        if item.is_epic { &mut planned.epics } else { &mut planned.stories };
                    // A heading outranks a list item, and an epic's body its line in the overview.
                    let is_fuller = |old: &Entry| match Arc::ptr_eq(&old.document, &document) {
                        true => item.is_epic && item.extent.len() > old.item.extent.len(),
                        false => item.is_heading && !old.item.is_heading,
                    };
                    if entries.get(&item.id).is_none_or(is_fuller) {
                        let is_binding = binding.is_none_or(|it| it == rank);
                        entries.insert(
                            item.id,
                            Entry { document: Arc::clone(&document), item, is_binding },
                        );
                    }
                }
            }
            planned
        })
    }

    /// Whether `id` is planned, or was split from or into stories that are.
    pub fn covers(&self, id: Id) -> bool {
        let mut lineage = std::iter::successors(Some(id), |it| it.parent());
        let mut later = self.stories.range(id..).take(2);
        lineage.any(|it| self.stories.contains_key(&it))
            || later.any(|(it, _)| it.parent() == Some(id))
    }
}

#[derive(Debug)]
pub struct Definition {
    pub document: Arc<Document>,
    pub span: Span,
    pub statement: Span,
}

/// By `requirements::key`.
#[derive(Debug, Default)]
pub struct Requirements(pub BTreeMap<String, Definition>);

/// Kept apart, so that typing in the architecture outdates only what cites a decision.
struct Decisions(Arc<Requirements>);

impl Requirements {
    /// Those of the PRD, and then those that only the epics have.
    pub fn of(snapshot: &Snapshot, sprint: &Sprint) -> Arc<Self> {
        sprint.derive(snapshot, || {
            let mut documents: Vec<_> =
                sprint.plans.iter().filter_map(|it| snapshot.document(it)).collect();
            documents.sort_by_key(|document| kind_of(document) != Some(Artifact::Prd));
            Self::read(documents)
        })
    }

    pub fn in_architecture(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        let read = || {
            let catalog = Catalog::of(snapshot, project);
            let documents =
                catalog.of_kind(Artifact::Architecture).filter_map(|it| snapshot.document(it));
            Decisions(Arc::new(Self::read(documents.collect())))
        };
        Arc::clone(&snapshot.derive(project, read).0)
    }

    fn read(documents: Vec<Arc<Document>>) -> Self {
        let mut all = BTreeMap::new();
        for document in &documents {
            for it in details(document).iter().flat_map(|it| &it.requirements) {
                let definition = || Definition {
                    document: Arc::clone(document),
                    span: it.span,
                    statement: it.statement,
                };
                all.entry(it.key.clone()).or_insert_with(definition);
            }
        }
        Self(all)
    }

    /// `FR3` also stands for its first part `FR3.1`, and a part that is not listed for the whole.
    pub fn find(&self, written: &str) -> Option<&Definition> {
        let key = requirements::key(written);
        self.0.get(&key).or_else(|| {
            let is_part = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_digit());
            let mut longer = self.starting_with(&key);
            let part = longer.find(|(it, _)| is_part(&it[key.len()..])).map(|(_, it)| it);
            let whole = key.split('.').next()?.trim_end_matches(|c: char| c.is_ascii_alphabetic());
            part.or(self.0.get(whole))
        })
    }

    /// Whether any id of the same family is defined, so that a missing one means something.
    pub fn has_family_of(&self, written: &str) -> bool {
        let key = requirements::key(written);
        let family = requirements::family(&key);
        self.starting_with(family).next().is_some_and(|(it, _)| requirements::family(it) == family)
    }

    fn starting_with<'a>(
        &'a self,
        start: &str,
    ) -> impl Iterator<Item = (&'a String, &'a Definition)> {
        let from = self.0.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        from.take_while(move |(key, _)| key.starts_with(start))
    }
}
