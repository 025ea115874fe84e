use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::kinds::ListedFile;

fn bases(at: &Lookup) -> [Style; 1] {
    [Style::From(at.document.place.project.clone())]
}

impl ReferenceKind for ListedFile {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        match at.resolve_path(reference.span, &bases(at)) {
            Resolution::Missing { .. } => Resolution::Unknown,
            resolution => resolution,
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        at.path_candidates(at.written(reference), &bases(at))
    }
}
