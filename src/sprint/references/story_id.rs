use std::collections::BTreeMap;

use crate::language::{Id, WrittenId};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::describe;
use crate::sprint::facts::kinds::StoryId;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::{Planned, Product, Tracked};

fn id(at: &Lookup, reference: &Reference) -> Option<Id> {
    let written = at.written(reference);
    Id::parse(written).or_else(|| Some(WrittenId::at(written, 0, ".-_")?.id))
}

/// Until it has a file, a story is at home in the epics.
pub(super) fn in_the_epics(at: &Lookup, product: &Product, id: Id) -> Resolution {
    let planned = Planned::of(at.snapshot, product);
    let entry = planned.stories.get(&id);
    entry.map_or(Resolution::Unknown, |it| {
        Resolution::symbol(it.document.path.clone(), it.item.span)
    })
}

impl ReferenceKind for StoryId {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some(id) = id(at, reference) else { return Resolution::Unknown };
        let product = Product::of(at.snapshot, at.document);
        if let Some(path) = product.plainly_named(id) {
            return Resolution::file(path.to_owned(), None);
        }
        if !product.named(id).is_empty()
            && let Some(file) = Tracked::of(at.snapshot, &product).file(at.snapshot, id)
        {
            return Resolution::file(file.document.path.clone(), None);
        }
        in_the_epics(at, &product, id)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let product = Product::of(at.snapshot, at.document);
        let files = product.named_ids().filter_map(|id| product.story(at.snapshot, id));
        let mut titles: BTreeMap<_, _> = files.map(|it| (it.id, it.title().to_owned())).collect();
        let planned = Planned::of(at.snapshot, &product);
        titles.extend(planned.stories.iter().map(|(id, it)| (*id, it.title().to_owned())));
        titles.into_iter().map(|(id, title)| Candidate::described(id.to_string(), title)).collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let tracked = Tracked::of(at.snapshot, &Product::of(at.snapshot, at.document));
        let id = id(at, reference)?;
        describe::story(at.snapshot, &tracked, id, tracked.row(id, Role::Story))
    }
}
