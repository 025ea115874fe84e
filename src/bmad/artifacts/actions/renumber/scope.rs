//! Which files a new number may touch.

use std::sync::Arc;

use camino::Utf8Path;

use super::{Renumbering, holder};
use crate::bmad::artifacts::{Planned, Product};
use crate::project::Snapshot;

/// What the changing id means in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Ours,
    /// The file may be about either of two products that both use the id.
    Unsure,
    Theirs,
}

pub struct Scope<'a> {
    snapshot: &'a Snapshot,
    product: &'a Product,
    /// The product, and the other trackers of the same stories.
    pub kin: Vec<Arc<Product>>,
    /// The other products that use the old id or the new one.
    rivals: Vec<Arc<Product>>,
    planned: Arc<Planned>,
}

impl<'a> Scope<'a> {
    pub fn new(snapshot: &'a Snapshot, product: &'a Product, change: Renumbering) -> Self {
        let all = Product::all(snapshot, &product.project);
        let (kin, mut rivals): (Vec<_>, Vec<_>) =
            all.iter().cloned().partition(|it| product.is_kin(it));
        let uses = |other: &Product, id| match other.tracker {
            Some(_) => holder(snapshot, other, id, change.is_epic).is_some(),
            // It sees every plan, so only its files are its own.
            None => {
                other.named_ids().any(|it| it.is_within(id) && other.story(snapshot, it).is_some())
            }
        };
        let ids = || change.steps().flat_map(|(from, to)| [from, to]).chain([change.from]);
        rivals.retain(|it| ids().any(|id| uses(it, id)));
        Self { snapshot, product, kin, rivals, planned: Planned::of(snapshot, product) }
    }

    pub fn meaning(&self, path: &Utf8Path) -> Meaning {
        let holds_our_plan = |folder: &Utf8Path| {
            self.product.key().starts_with(folder)
                || self
                    .planned
                    .stories
                    .values()
                    .any(|it| it.is_binding && it.document.path.starts_with(folder))
        };
        let is_by = |plan: &Utf8Path| {
            plan.parent().is_some_and(|it| path.starts_with(it) && !holds_our_plan(it))
        };
        if self.planned.foreign.iter().any(|it| it == path || is_by(it)) {
            return Meaning::Theirs;
        }
        let owners = Product::owners(self.snapshot, &self.product.project, path);
        let has_owner_in = |all: &[Arc<Product>]| {
            owners.iter().any(|it| all.iter().any(|other| other.tracker == it.tracker))
        };
        match (has_owner_in(&self.kin), has_owner_in(&self.rivals)) {
            (_, false) => Meaning::Ours,
            (true, true) => Meaning::Unsure,
            (false, true) => Meaning::Theirs,
        }
    }
}
