use super::{epic_id, story_id};
use crate::project::{Candidate, Document, Lookup, Reference, ReferenceKind, Resolution, Snapshot};
use crate::sprint::describe;
use crate::sprint::facts::kinds::TrackerKey;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::{Sources, Tracked, markdown, missing};

pub fn missing_keys(snapshot: &Snapshot, document: &Document) -> Vec<Candidate> {
    let rows = missing::rows(snapshot, &Tracked::of(snapshot, &Sources::of(snapshot, document)));
    rows.into_iter().map(|row| Candidate::described(row.key, "not in the tracker yet")).collect()
}

impl ReferenceKind for TrackerKey {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let tracked = Tracked::of(at.snapshot, &Sources::of(at.snapshot, at.document));
        match tracked.at(reference.span) {
            Some(row) if row.role == Role::Story => match tracked.file_of(at.snapshot, row) {
                Some(file) => Resolution::file(file.document.path.clone(), None),
                None => story_id::in_the_epics(at, &tracked.sources, row.id),
            },
            Some(row) => epic_id::heading(at, row.id),
            None => Resolution::Unknown,
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        missing_keys(at.snapshot, at.document)
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let tracked = Tracked::of(at.snapshot, &Sources::of(at.snapshot, at.document));
        let row = tracked.at(reference.span)?;
        match row.role {
            Role::Story => {
                let sprint = markdown::sprint(at.snapshot, &tracked.sources);
                let story = sprint
                    .stories
                    .iter()
                    .find(|it| it.key.as_ref().is_some_and(|(_, own)| own == row))?;
                describe::story(at.snapshot, &sprint, story)
            }
            _ => describe::epic(at.snapshot, &tracked.sources, row.id),
        }
    }
}
