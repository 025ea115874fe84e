use super::missing;
use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::syntax::Span;

/// The destination of a Markdown link.
#[derive(Debug)]
pub struct Link;

impl ReferenceKind for Link {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let written = at.written(reference).trim_start_matches('/');
        let span = Span::of(at.document.text(), written);
        let bases = [Style::FromFile, Style::From(at.document.place.project.clone())];
        match at.resolve_path(span, &bases) {
            Resolution::Missing { .. } => missing::resolution(at, written, &bases),
            resolution => resolution,
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        at.path_candidates(at.written(reference), &[Style::FromFile])
    }

    fn similar(&self, at: &Lookup, reference: &Reference) -> Vec<String> {
        at.similar_paths(at.written(reference), &[Style::FromFile])
    }
}
