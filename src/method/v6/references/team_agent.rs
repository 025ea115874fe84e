use crate::method::v6::Context;
use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// An agent in a team.
#[derive(Debug)]
pub struct TeamAgent;

impl ReferenceKind for TeamAgent {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let agents = Context::of(at).agents();
        match agents.iter().find(|(name, _)| name == at.written(reference)) {
            Some((_, path)) => Resolution::spelt(path.clone(), reference.span, Style::Name),
            None if agents.is_empty() => Resolution::Unknown,
            None => Resolution::MISSING,
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        Context::of(at).agents().into_iter().map(|(name, it)| Candidate::file(name, it)).collect()
    }
}
