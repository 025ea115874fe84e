use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution, paths};
use crate::sprint::facts::kinds::ListedFile;

fn bases(at: &Lookup) -> [Style; 1] {
    [Style::From(at.document.place.project.clone())]
}

impl ReferenceKind for ListedFile {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        match paths::resolve(at.snapshot, at.document, reference.span, &bases(at)) {
            Resolution::Missing { .. } => Resolution::Unknown,
            resolution => resolution,
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        paths::candidates(at.snapshot, at.document, at.written(reference), &bases(at))
    }
}
