use std::rc::Rc;

use crate::method::bmod;
use crate::method::bmod::cast::{Cast, CastMember, short_handle};
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A handle in the `members` of a roster's group.
#[derive(Debug)]
pub struct RosterMember;

fn cast(at: &Lookup) -> Rc<Cast> {
    at.shared(|| bmod::cast::beside(at.snapshot, at.document.folder()))
}

fn answers(member: &CastMember, handle: &str) -> bool {
    let handles = [&member.code, short_handle(&member.code), member.field("name")];
    handles.iter().any(|it| it.to_lowercase() == handle.to_lowercase())
}

impl ReferenceKind for RosterMember {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let cast = cast(at);
        match cast
            .members
            .iter()
            .find(|it| answers(it, at.written(reference)))
            .map(|it| &it.location)
        {
            Some(location) => {
                Resolution::symbol(location.path.clone(), location.span.unwrap_or_default())
            }
            None if cast.is_known => Resolution::MISSING,
            None => Resolution::Unknown,
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let described = |it: &CastMember| {
            Candidate::described(&it.code, format!("{}, {}", it.field("name"), it.field("title")))
        };
        let own = at.document.facts.symbols.iter().filter(|it| it.kind == "member");
        // While a line is half typed, only this text's own members are known.
        cast(at)
            .members
            .iter()
            .map(described)
            .chain(own.map(|it| Candidate::described(&it.name, "")))
            .collect()
    }
}
