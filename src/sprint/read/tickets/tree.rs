//! An initiative or a backlog with all its tickets joined, in build order.

use std::sync::Arc;

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use super::group::Group;
use super::{Container, Ticket};
use crate::project::{Document, Query, Snapshot};
use crate::sprint::facts::record::{Record, Role, id_of, is_number};
use crate::sprint::facts::tickets::TicketFile;

#[derive(Debug, Default)]
pub struct Tree {
    /// The listed children, then the epics that are not listed, and last the top itself.
    pub groups: Vec<Group>,
    pub tickets: Vec<Ticket>,
    /// Whether the children are initiatives, each a tree of its own.
    pub is_parent: bool,
    by_id: FxHashMap<(usize, String), usize>,
}

impl Query for Tree {
    type Value = Option<Arc<Self>>;

    fn compute(snapshot: &Snapshot, top: &Utf8Path) -> Self::Value {
        let top = Container::at(snapshot, top)?;
        let own = Group::read(snapshot, Arc::clone(&top));
        let listed = |name| own.list.iter().flat_map(|it| Record::tables(it, name)).collect();
        let (epics, initiatives): (Vec<_>, Vec<_>) = (listed("epic"), listed("initiative"));
        let mut tree =
            Self { is_parent: epics.is_empty() && !initiatives.is_empty(), ..Self::default() };
        let mut folders = top.epics(snapshot);
        for listing in epics.into_iter().chain(initiatives) {
            let slug = listing.text("slug").to_owned();
            let group = if let Some(at) = folders.iter().position(|it| it.name() == slug) {
                Group::read(snapshot, folders.remove(at))
            } else if tree.is_parent {
                Group::child_initiative(snapshot, &top, &slug)
            } else {
                Group::default()
            };
            tree.groups.push(Group { slug, listing: Some(listing), ..group });
        }
        tree.groups.extend(folders.into_iter().map(|it| Group::read(snapshot, it)));
        tree.groups.push(own);
        for group in 0..tree.groups.len() {
            tree.join(group);
        }
        Some(Arc::new(tree))
    }
}

impl Tree {
    pub fn at(snapshot: &Snapshot, top: &Utf8Path) -> Option<Arc<Self>> {
        snapshot.get::<Self>(top)
    }

    /// The tree that a list, an envelope or a page is read into, and its group there.
    pub fn around(snapshot: &Snapshot, document: &Document) -> Option<(Arc<Self>, usize)> {
        let kind =
            document.place.of_kind::<TicketFile>().filter(|it| *it != TicketFile::Leftover)?;
        let container = Container::at(snapshot, &document.place.root)?;
        if kind != TicketFile::Envelope && document.folder() != container.children {
            return None;
        }
        let tree = Self::at(snapshot, &container.top)?;
        let is_its = |group: &Group| {
            group.container.as_ref().is_some_and(|it| it.folder == container.folder)
        };
        let group = tree.groups.iter().rposition(is_its)?;
        Some((tree, group))
    }

    /// The place of the top's own group.
    pub fn top(&self) -> usize {
        self.groups.len() - 1
    }

    pub fn ticket_with_id(&self, group: usize, written: &str) -> Option<usize> {
        self.by_id.get(&(group, id_of(written)?.to_owned())).copied()
    }

    /// Each ticket of a group, with its place in the tree.
    pub fn tickets_of(&self, group: usize) -> impl Iterator<Item = (usize, &Ticket)> {
        let start = self.tickets.partition_point(|it| it.group < group);
        let from_start = (start..).zip(&self.tickets[start..]);
        from_start.take_while(move |(_, it)| it.group == group)
    }

    /// The ticket that a plan's `ticket` names: an id, else a leaf file.
    pub fn planned_by(&self, group: usize, written: &str) -> Option<usize> {
        let by_file = || Some(self.tickets_of(group).find(|(_, it)| it.stem() == Some(written))?.0);
        self.ticket_with_id(group, written).or_else(by_file)
    }

    /// The listed child with this id or slug.
    pub fn listed(&self, written: &str) -> Option<usize> {
        let by_id =
            self.groups.iter().position(|it| it.id().is_some() && it.id() == id_of(written));
        by_id.or_else(|| {
            self.groups.iter().position(|it| it.listing.is_some() && it.slug == written)
        })
    }

    fn join(&mut self, group: usize) {
        let source = &self.groups[group];
        let entries: Vec<_> =
            source.list.iter().flat_map(|it| Record::tables(it, "entry")).collect();
        let [mut leaves, plans] =
            [Role::Leaf, Role::Plan].map(|role| source.pages(role).cloned().collect::<Vec<_>>());
        leaves.sort_by_cached_key(|leaf| {
            let id = leaf.id().unwrap_or_default();
            (id.is_empty(), !is_number(id), id.parse::<u64>().ok(), id.to_owned())
        });
        for entry in entries {
            self.add(group, entry.id()).entry = Some(entry.clone());
        }
        for leaf in leaves {
            let ticket = match self.ticket_with_id(group, leaf.text("id")) {
                Some(at) => &mut self.tickets[at],
                None => self.add(group, leaf.id()),
            };
            ticket.leaf.get_or_insert(leaf);
        }
        for plan in plans {
            if let Some(at) = self.planned_by(group, plan.text("ticket")) {
                self.tickets[at].plan.get_or_insert(plan);
            }
        }
    }

    fn add(&mut self, group: usize, id: Option<&str>) -> &mut Ticket {
        let id = id.map(str::to_owned);
        if let Some(id) = &id {
            self.by_id.entry((group, id.clone())).or_insert(self.tickets.len());
        }
        self.tickets.push_mut(Ticket { group, id, entry: None, leaf: None, plan: None })
    }
}
