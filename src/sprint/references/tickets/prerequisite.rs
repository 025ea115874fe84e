use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution};
use crate::sprint::facts::kinds::After;
use crate::sprint::facts::record::Record;
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::model::Target;
use crate::sprint::read::tickets::{Item, Miss, Tree};

impl After {
    fn item<'a>(&self, at: &Lookup<'a>, reference: &Reference) -> Item<'a> {
        let is_gate = at.document.is(TicketFile::Envelope);
        Item { text: at.written(reference), is_integer: self.is_integer, is_gate }
    }
}

impl ReferenceKind for After {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some((tree, group)) = Tree::around(at.snapshot, at.document) else {
            return Resolution::Unknown;
        };
        match tree.prerequisite(group, self.item(at, reference)) {
            Ok(target) => tree.record(target).map_or(Resolution::Unknown, Record::resolution),
            Err(Miss::Absent(_)) => Resolution::MISSING,
            Err(Miss::Unreadable) => Resolution::Unknown,
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let Some((tree, group)) = Tree::around(at.snapshot, at.document) else { return Vec::new() };
        let is_quoted = at.document.text()[..reference.span.start].ends_with(['"', '\'']);
        let string = |text: &str| if is_quoted { text.to_owned() } else { format!("\"{text}\"") };
        let (own, is_gate) =
            (tree.ticket_with_id(group, &self.own_id), at.document.is(TicketFile::Envelope));
        let siblings =
            tree.tickets_of(group).filter(|&(ticket, _)| !is_gate && Some(ticket) != own);
        let others = tree.tickets.iter().enumerate().filter(|(_, it)| it.group != group);
        let tickets = siblings.chain(others).filter_map(|(place, ticket)| {
            let (target, is_sibling) = (Target::Story(place), ticket.group == group);
            let text = match ticket.id.as_deref() {
                Some(id) if is_sibling && id.parse::<u64>().is_err() => string(id),
                Some(id) if is_sibling && !is_quoted => id.to_owned(),
                Some(_) if tree.groups[ticket.group].id().is_some() => string(&tree.label(target)),
                _ if is_sibling => string(ticket.stem()?),
                _ => return None,
            };
            Some(tree.candidate(at.snapshot, text, target))
        });
        let epics =
            (0..tree.top()).filter(|&epic| epic != group && tree.groups[epic].container.is_some());
        let epics = epics.map(|epic| {
            tree.candidate(at.snapshot, string(&tree.groups[epic].slug), Target::Epic(epic))
        });
        tickets.chain(epics).collect()
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let (tree, group) = Tree::around(at.snapshot, at.document)?;
        Some(tree.hover(at.snapshot, tree.prerequisite(group, self.item(at, reference)).ok()?))
    }
}
