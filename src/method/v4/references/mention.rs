use super::InRoot;
use crate::method::v4::Folder;
use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::syntax::paths::{has_extension, stem};

/// A word in prose that may name a resource.
#[derive(Debug)]
pub struct Mention;

impl ReferenceKind for Mention {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some(within) = InRoot::of(at) else { return Resolution::Unknown };
        let written = at.written(reference);
        match within.root.mentioned(at.snapshot, written) {
            Some(path) => Resolution::spelt(path, reference.span, Style::Name),
            None if within.may_be_stock(Folder::Templates, written) => Resolution::Unknown,
            None => Resolution::MISSING,
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let written = at.written(reference);
        match InRoot::of(at) {
            Some(root) if stem(written).ends_with("-tmpl") => {
                root.names(Folder::Templates, has_extension(written))
            }
            _ => Vec::new(),
        }
    }
}
