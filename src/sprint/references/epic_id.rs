use crate::language::Id;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::describe;
use crate::sprint::facts::kinds::EpicId;
use crate::sprint::read::{Planned, Sources};

pub(super) fn heading(at: &Lookup, id: Id) -> Resolution {
    let planned = Planned::of(at.snapshot, &Sources::of(at.snapshot, at.document));
    let entry = planned.epics.get(&id);
    entry.map_or(Resolution::Unknown, |it| {
        Resolution::symbol(it.document.path.clone(), it.item.span)
    })
}

impl ReferenceKind for EpicId {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        Id::parse(at.written(reference)).map_or(Resolution::Unknown, |id| heading(at, id))
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let planned = Planned::of(at.snapshot, &Sources::of(at.snapshot, at.document));
        planned
            .epics
            .iter()
            .map(|(id, it)| Candidate::described(id.to_string(), it.title()))
            .collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        describe::epic(
            at.snapshot,
            &Sources::of(at.snapshot, at.document),
            Id::parse(at.written(reference))?,
        )
    }
}
