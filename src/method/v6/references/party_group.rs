use crate::method::v6::Context;
use crate::method::v6::context::located;
use crate::method::v6::explain::explain_key;
use crate::method::v6::merge::Step;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};

/// The value of `default_party`.
#[derive(Debug)]
pub struct PartyGroup;

impl ReferenceKind for PartyGroup {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some(roster) = Context::of(at).roster() else { return Resolution::Unknown };
        match located(roster.group_location(at.written(reference))) {
            Some(group) => group,
            None if roster.knows_all_groups() => Resolution::MISSING,
            None => Resolution::Unknown,
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let Some(roster) = Context::of(at).roster() else { return Vec::new() };
        let groups = roster.groups().filter_map(|(group, id)| {
            Some(Candidate::described(id.text()?, group.get("name").unwrap_or(id).text()?))
        });
        groups.collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let [table, list] = ["workflow", "party_groups"].map(|key| Step::Key(key.to_owned()));
        let item = Step::Item(Some(at.written(reference).to_owned()));
        explain_key(&*Context::of(at).stack()?, &[table, list, item])
    }
}
