use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::kinds::TicketId;
use crate::sprint::facts::record::Record;
use crate::sprint::model::Target;
use crate::sprint::read::tickets::Tree;

impl ReferenceKind for TicketId {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some((tree, group)) = Tree::around(at.snapshot, at.document) else {
            return Resolution::Unknown;
        };
        match tree.planned_by(group, at.written(reference)) {
            Some(ticket) => {
                tree.tickets[ticket].definition().map_or(Resolution::Unknown, Record::resolution)
            }
            None if tree.groups[group].unread.is_some() => Resolution::Unknown,
            None => Resolution::MISSING,
        }
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let Some((tree, group)) = Tree::around(at.snapshot, at.document) else { return Vec::new() };
        let tickets = tree.tickets_of(group).filter_map(|(place, ticket)| {
            Some(tree.candidate(
                at.snapshot,
                ticket.id.as_deref().or(ticket.stem())?,
                Target::Story(place),
            ))
        });
        tickets.collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let (tree, group) = Tree::around(at.snapshot, at.document)?;
        Some(tree.hover(at.snapshot, Target::Story(tree.planned_by(group, at.written(reference))?)))
    }
}
