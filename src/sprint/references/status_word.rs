use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution, settings};
use crate::sprint::facts::kinds::StatusWord;
use crate::sprint::facts::tracker::Role;
use crate::sprint::facts::{Artifact, STORY_STATUSES, VERDICTS, details, kind_of};

impl ReferenceKind for StatusWord {
    fn resolve(&self, _: &Lookup, _: &Reference) -> Resolution {
        Resolution::Unknown
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let plain = |word: &str| Candidate { text: word.to_owned(), ..Candidate::default() };
        let usual = match kind_of(at.document) {
            Some(Artifact::Gate) => return VERDICTS.map(plain).into(),
            Some(Artifact::Tracker) => {
                let mut rows = details(at.document).into_iter().flat_map(|it| &it.tracker.live);
                rows.find(|row| row.value == reference.span)
                    .map_or(Role::Story, |row| row.role)
                    .statuses()
                    .to_vec()
            }
            _ => STORY_STATUSES.map(|status| status.spelt_like(at.written(reference))).into(),
        };
        let settings = settings::governing(at.snapshot, at.document.folder());
        let declared =
            settings.statuses.iter().map(|(word, meaning)| Candidate::described(word, meaning));
        usual.into_iter().map(plain).chain(declared).collect()
    }
}
