use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::syntax::paths::stem;

/// The `id` of an agent or a workflow.
#[derive(Debug)]
pub struct OwnName;

impl ReferenceKind for OwnName {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        if at.written(reference) != stem(at.document.file_name()) {
            return Resolution::Unknown;
        }
        Resolution::spelt(at.document.path.clone(), reference.span, Style::Name)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        vec![Candidate::described(stem(at.document.file_name()), "The file's name")]
    }
}
