use crate::method::v6::Context;
use crate::method::v6::context::located;
use crate::method::v6::explain::code;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// A handle in a party's `members`.
#[derive(Debug)]
pub struct PartyMember;

impl ReferenceKind for PartyMember {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some(roster) = Context::of(at).roster() else { return Resolution::Unknown };
        match roster.member(at.written(reference)).and_then(|it| located(it.location.clone())) {
            Some(member) => member,
            None if roster.is_complete => Resolution::MISSING,
            None => Resolution::Unknown,
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let Some(roster) = Context::of(at).roster() else { return Vec::new() };
        let handles = roster.members.iter().flat_map(|member| {
            let about = format!("{}, {}", member.field("name"), member.field("title"));
            [&member.code, roster.alias(&member.code), member.field("name")]
                .map(|it| Candidate::described(it, &about))
        });
        handles.collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let roster = Context::of(at).roster()?;
        let member = roster.member(at.written(reference))?;
        let [icon, name, title, source] =
            ["icon", "name", "title", "source"].map(|it| member.field(it));
        let about = ["persona", "description"].map(|it| member.field(it)).join("\n\n");
        Some(format!(
            "{icon} **{name}**, {title} ({}, {source})\n\n{}",
            code(&member.code),
            about.trim()
        ))
    }
}
