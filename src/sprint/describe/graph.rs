//! What waits on what, for `callsheet graph`.

use std::collections::BTreeSet;

use crate::ide::graph::{Edge, Graph, Node};
use crate::project::{Document, Snapshot, paths};
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::model::{Sprint, Target};
use crate::sprint::read::tickets::{self, Tree};

/// The tickets of a list or of a leaf file, or the epics of a list, with all that each waits on.
pub fn draw(snapshot: &Snapshot, document: &Document) -> Option<Graph> {
    let (tree, group) = Tree::around(snapshot, document)?;
    let tickets = (0..tree.tickets.len()).map(Target::Story);
    let is_own = |target: &Target| match *target {
        _ if group == tree.top() && !document.is(TicketFile::Page) => true,
        Target::Story(at) if document.is(TicketFile::Page) && tree.tickets[at].group == group => {
            let ticket = &tree.tickets[at];
            [&ticket.leaf, &ticket.plan].into_iter().flatten().any(|it| it.is_in(document))
        }
        target => tree.group_of(target) == group && !document.is(TicketFile::Page),
    };
    let mut pending: Vec<Target> =
        tickets.chain((0..tree.top()).map(Target::Epic)).filter(is_own).collect();
    if pending.is_empty() {
        return None;
    }
    let top = paths::relative(
        &tree.groups[tree.top()].container.as_ref()?.folder,
        &document.place.project,
    );
    let id = |target| format!("{top}#{}", tree.label(target));
    let (mut graph, sprint) = (Graph::default(), tickets::sprint(snapshot, &tree));
    let mut seen: BTreeSet<Target> = pending.iter().copied().collect();
    while let Some(target) = pending.pop() {
        for on in needs(&tree, &sprint, target) {
            graph.edges.insert(Edge { from: id(target), to: id(on) });
            if seen.insert(on) {
                pending.push(on);
            }
        }
    }
    graph.nodes.extend(seen.into_iter().map(|target| node(&tree, target, id(target))));
    Some(graph)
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
