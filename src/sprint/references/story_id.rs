use std::collections::BTreeMap;

use crate::language::{Id, WrittenId};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::describe;
use crate::sprint::facts::kinds::StoryId;
use crate::sprint::read::{Planned, Sources, Tracked, markdown};

fn id(at: &Lookup, reference: &Reference) -> Option<Id> {
    let written = at.written(reference);
    Id::parse(written).or_else(|| Some(WrittenId::at(written, 0, ".-_")?.id))
}

/// Until it has a file, a story is at home in the epics.
pub(super) fn in_the_epics(at: &Lookup, sources: &Sources, id: Id) -> Resolution {
    let planned = Planned::of(at.snapshot, sources);
    let entry = planned.stories.get(&id);
    entry.map_or(Resolution::Unknown, |it| {
        Resolution::symbol(it.document.path.clone(), it.item.span)
    })
}

impl ReferenceKind for StoryId {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some(id) = id(at, reference) else { return Resolution::Unknown };
        let sources = Sources::of(at.snapshot, at.document);
        if let Some(path) = sources.plainly_named(id) {
            return Resolution::file(path.to_owned(), None);
        }
        if !sources.named(id).is_empty()
            && let Some(file) = Tracked::of(at.snapshot, &sources).file(at.snapshot, id)
        {
            return Resolution::file(file.document.path.clone(), None);
        }
        in_the_epics(at, &sources, id)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let sources = Sources::of(at.snapshot, at.document);
        let files = sources.named_ids().filter_map(|id| sources.story(at.snapshot, id));
        let mut titles: BTreeMap<_, _> = files.map(|it| (it.id, it.title().to_owned())).collect();
        let planned = Planned::of(at.snapshot, &sources);
        titles.extend(planned.stories.iter().map(|(id, it)| (*id, it.title().to_owned())));
        titles.into_iter().map(|(id, title)| Candidate::described(id.to_string(), title)).collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let sprint = markdown::sprint(at.snapshot, &Sources::of(at.snapshot, at.document));
        describe::story(at.snapshot, &sprint, sprint.numbered(id(at, reference)?)?)
    }
}
