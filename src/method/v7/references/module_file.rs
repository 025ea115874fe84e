use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A path from the folder of a skill or a record: a script, a help document, or the target of
/// `rendered()`.
#[derive(Debug)]
pub struct ModuleFile;

fn bases(at: &Lookup) -> [Style; 1] {
    [Style::From(at.document.place.root.clone())]
}

impl ReferenceKind for ModuleFile {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        at.resolve_path(reference.span, &bases(at))
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        at.path_candidates(at.written(reference), &bases(at))
    }
}
