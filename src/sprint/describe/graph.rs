//! What waits on what, for `callsheet graph`.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::ide::graph::{Edge, Graph, Node};
use crate::project::{Document, Snapshot, paths};
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::model::{Sprint, Target};
use crate::sprint::read::tickets::{self, Tree};

/// The tickets and epics of the documents, with all that each waits on.
pub fn draw(snapshot: &Snapshot, documents: &[Arc<Document>]) -> Graph {
    let (mut graph, mut seen) = (Graph::default(), FxHashSet::default());
    for document in documents {
        let Some((tree, group)) = Tree::around(snapshot, document) else { continue };
        let Some(top) = &tree.groups[tree.top()].container else { continue };
        let top = paths::relative(&top.folder, &document.place.project);
        let id = |target| format!("{top}#{}", tree.label(target));
        let (mut pending, sprint) = (own(&tree, group, document), tickets::sprint(snapshot, &tree));
        while let Some(target) = pending.pop() {
            if seen.insert((top.clone(), target)) {
                let needs = needs(&tree, &sprint, target);
                graph.edges.extend(needs.iter().map(|&on| Edge { from: id(target), to: id(on) }));
                graph.nodes.push(node(&tree, target, id(target)));
                pending.extend(needs);
            }
        }
    }
    graph
}

/// The ticket of a leaf file or a plan, an epic with its tickets, or at the top everything.
fn own(tree: &Tree, group: usize, document: &Document) -> Vec<Target> {
    let tickets = tree.tickets_of(group);
    if document.is(TicketFile::Page) {
        let own = tickets.filter(|(_, ticket)| {
            [&ticket.leaf, &ticket.plan].into_iter().flatten().any(|it| it.is_in(document))
        });
        own.map(|(at, _)| Target::Story(at)).collect()
    } else if group == tree.top() {
        let tickets = (0..tree.tickets.len()).map(Target::Story);
        tickets.chain((0..tree.top()).map(Target::Epic)).collect()
    } else {
        tickets.map(|(at, _)| Target::Story(at)).chain([Target::Epic(group)]).collect()
    }
}

/// A ticket also waits at its epic's gate, and an epic on its last tickets.
fn needs(tree: &Tree, sprint: &Sprint, target: Target) -> Vec<Target> {
    let group = tree.group_of(target);
    let written = |waiter| sprint.waits_of(waiter).iter().filter_map(|wait| wait.on);
    let mut needs: Vec<Target> = written(target).collect();
    if target == Target::Epic(group) {
        let own = || tree.tickets_of(group).map(|(at, _)| Target::Story(at));
        let awaited: BTreeSet<Target> = own().flat_map(written).collect();
        needs.extend(own().filter(|it| !awaited.contains(it)));
    } else if !needs.iter().any(|&on| tree.group_of(on) == group) {
        needs.extend(written(Target::Epic(group)));
    }
    needs
}

fn node(tree: &Tree, target: Target, id: String) -> Node {
    let (name, kind) = match target {
        Target::Story(at) => {
            let word = tree.tickets[at].word();
            (format!("{} {} - {word}", tree.label(target), tree.title(target)), "ticket")
        }
        Target::Epic(_) => (tree.label(target), if tree.is_parent { "initiative" } else { "epic" }),
    };
    Node {
        id,
        name,
        kind,
        path: tree.record(target).map(|it| it.document.path.clone()),
        missing: false,
    }
}
