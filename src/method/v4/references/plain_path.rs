use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A path that no root takes part in.
#[derive(Clone, Copy, Debug)]
pub enum PlainPath {
    /// A Markdown link.
    Link,
    /// A value in `core-config.yaml`.
    FromProject,
}

impl PlainPath {
    fn start(self, at: &Lookup) -> Style {
        match self {
            Self::Link => Style::FromFile,
            Self::FromProject => Style::From(at.document.place.project.clone()),
        }
    }
}

impl ReferenceKind for PlainPath {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        at.resolve_path(reference.span, &[self.start(at)])
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        at.path_candidates(at.written(reference), &[self.start(at)])
    }
}
