//! The requirements and decisions that the planning documents define.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::Arc;

use camino::Utf8Path;
use rustc_hash::FxHashSet;

use super::{Catalog, Sources};
use crate::language::requirement_ids;
use crate::project::{Document, Need, Query, Snapshot};
use crate::sprint::facts::kinds::RequirementId;
use crate::sprint::facts::requirements::Requirement;
use crate::sprint::facts::{Artifact, Details, details, kind_of, requirements};
use crate::sprint::model::coverage::Definition;

/// By `requirement_ids::key`.
#[derive(Debug, Default)]
pub struct Requirements(pub BTreeMap<String, Definition>);

/// The keys of those that a plan says were removed, deferred or replaced.
pub struct Retired;

impl Query for Retired {
    type Value = Arc<FxHashSet<String>>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Self::Value {
        let mut keys = FxHashSet::default();
        for plan in
            Sources::with_key(snapshot, key).plans.iter().filter_map(|it| snapshot.document(it))
        {
            let cited = plan
                .facts
                .references
                .iter()
                .filter(|it| it.is::<RequirementId>() && it.need != Need::Declaration);
            let retired = cited.filter(|it| requirements::is_said_to_be_gone(plan.text(), it.span));
            for it in retired {
                keys.insert(requirement_ids::key(&plan.text()[it.span]));
                keys.extend(requirement_ids::rest_of_range(plan.text(), it.span).0);
            }
        }
        Arc::new(keys)
    }
}

/// The ids that mean the same everywhere. Each story of a brownfield PRD has an `IV1` of its own.
fn shared(plan: &Details) -> impl Iterator<Item = &Requirement> {
    let is_a_storys = |id: &Requirement| {
        let above = &plan.outline[..plan.outline.partition_point(|it| it.span < id.span)];
        !id.is_requirement
            && above.last().is_some_and(|it| !it.is_epic && it.extent.covers(id.span))
    };
    let mut seen = FxHashSet::default();
    let repeated = plan.requirements.iter().filter(|it| is_a_storys(it) && !seen.insert(&it.key));
    let local: FxHashSet<_> = repeated.map(|it| requirement_ids::family(&it.key)).collect();
    let is_local =
        move |it: &Requirement| is_a_storys(it) && local.contains(requirement_ids::family(&it.key));
    plan.requirements.iter().filter(move |it| !is_local(it))
}

/// Kept apart, so that typing in the architecture outdates only what cites a decision.
struct Decisions;

/// Those of the PRD, and then those that only the epics have.
impl Query for Requirements {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let sources = Sources::with_key(snapshot, key);
        let mut documents: Vec<_> =
            sources.plans.iter().filter_map(|it| snapshot.document(it)).collect();
        documents.sort_by_key(|document| kind_of(document) != Some(Artifact::Prd));
        Arc::new(Self::read(documents))
    }
}

impl Query for Decisions {
    type Value = Arc<Requirements>;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Self::Value {
        let catalog = Catalog::of(snapshot, project);
        let documents =
            catalog.of_kind(Artifact::Architecture).filter_map(|it| snapshot.document(it));
        Arc::new(Requirements::read(documents.collect()))
    }
}

/// Those of the `SPEC.md` in a folder.
struct Contract;

impl Query for Contract {
    type Value = Option<Arc<Requirements>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let path = snapshot.first_file(folder, &["SPEC.md"])?;
        Some(Arc::new(Requirements::read(vec![snapshot.document(&path)?])))
    }
}

impl Requirements {
    /// Those among which the id `written` in `document` is to be found.
    pub fn around(snapshot: &Snapshot, document: &Document, written: &str) -> Arc<Self> {
        if let Some(own) = Self::of_contract(snapshot, document, written) {
            return own;
        }
        let planned = || snapshot.get::<Self>(Sources::of(snapshot, document).key());
        if requirement_ids::is_usual(written) {
            return planned();
        }
        let decisions = snapshot.get::<Decisions>(&document.place.project);
        if written.starts_with("AD") || decisions.find(written).is_some() {
            decisions
        } else {
            planned()
        }
    }

    /// Those of the `SPEC.md` that `document` belongs to, if it defines `written`. Each counts from 1.
    pub fn of_contract(
        snapshot: &Snapshot,
        document: &Document,
        written: &str,
    ) -> Option<Arc<Self>> {
        let folder = document.folder();
        let folder = if folder.ends_with("stories") { folder.parent()? } else { folder };
        snapshot.get::<Contract>(folder).filter(|it| it.find(written).is_some())
    }

    pub fn read(documents: Vec<Arc<Document>>) -> Self {
        let mut all = BTreeMap::new();
        for document in &documents {
            for it in details(document).into_iter().flat_map(shared) {
                let definition = || Definition {
                    document: Arc::clone(document),
                    span: it.span,
                    statement: it.statement,
                    is_requirement: it.is_requirement,
                };
                all.entry(it.key.clone()).or_insert_with(definition);
            }
        }
        Self(all)
    }

    /// `FR3` also stands for its first part `FR3.1`, and a part that is not listed for the whole.
    pub fn find(&self, written: &str) -> Option<&Definition> {
        let key = requirement_ids::key(written);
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
        let key = requirement_ids::key(written);
        let family = requirement_ids::family(&key);
        self.starting_with(family)
            .next()
            .is_some_and(|(key, it)| it.is_requirement && requirement_ids::family(key) == family)
    }

    fn starting_with<'a>(
        &'a self,
        start: &str,
    ) -> impl Iterator<Item = (&'a String, &'a Definition)> {
        let from = self.0.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        from.take_while(move |(key, _)| key.starts_with(start))
    }
}
