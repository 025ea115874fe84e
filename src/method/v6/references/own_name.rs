use crate::method::v6::context::skill_at;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// The `name` of a skill.
#[derive(Debug)]
pub struct OwnName;

impl ReferenceKind for OwnName {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let folder = at.document.folder();
        if folder.file_name() != Some(at.written(reference)) {
            return Resolution::Unknown;
        }
        skill_at(folder.to_owned(), reference.span)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let name = at.document.folder().file_name();
        name.map(|name| Candidate::described(name, "The folder's name")).into_iter().collect()
    }
}
