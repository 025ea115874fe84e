//! Builds the graph of what depends on what, from every generation's files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use camino::Utf8Path;

use crate::ide::graph::{Edge, Graph, Node};
use crate::ide::resources;
use crate::method::v4;
use crate::project::{Document, Need, Resolution, Snapshot, paths};
use crate::sprint::draw_tickets;

/// The whole project, or all that `starts` lead to. A name in passing makes no edge.
pub fn build(snapshot: &Snapshot, project: &Utf8Path, starts: Option<&[Arc<Document>]>) -> Graph {
    let node_of = |document: &Arc<Document>| {
        let (resource, lead) = resources::leading(snapshot, document)?;
        let path = snapshot.original_of(&lead.path).unwrap_or_else(|| lead.path.clone());
        let id = paths::relative(&path, project);
        Some(Node {
            id,
            name: resource.name,
            kind: resource.kind,
            path: Some(path),
            missing: false,
        })
    };
    let (mut nodes, mut edges) = (BTreeMap::new(), BTreeSet::new());
    let documents = snapshot.documents_of(project);
    for document in documents.iter().filter(|it| !snapshot.is_copy(&it.path)) {
        let Some(from) = node_of(document) else { continue };
        let node_at = |path: &Utf8Path| node_of(&snapshot.document(path)?);
        let resolutions = snapshot.resolutions(document);
        let named = resolutions.of(|it| it.need > Need::Optional);
        let named = named.filter_map(|(reference, resolution)| match resolution {
            Resolution::Found(found) => node_at(&found.location.path),
            Resolution::Missing { .. } if reference.need > Need::Likely => {
                let name = document.text()[reference.span].to_owned();
                Some(Node {
                    id: format!("missing:{name}"),
                    name,
                    kind: "missing",
                    path: None,
                    missing: true,
                })
            }
            _ => None,
        });
        let implied = v4::implied_agents(snapshot, document);
        for to in
            named.chain(implied.iter().filter_map(|it| node_at(it))).filter(|to| to.id != from.id)
        {
            edges.insert(Edge { from: from.id.clone(), to: to.id.clone() });
            nodes.insert(to.id.clone(), to);
        }
        nodes.insert(from.id.clone(), from);
    }
    if let Some(starts) = starts {
        let reached =
            reachable(starts.iter().filter_map(node_of).map(|node| node.id).collect(), &edges);
        nodes.retain(|id, _| reached.contains(id));
        edges.retain(|edge| reached.contains(&edge.from));
    }
    let drawn = draw_tickets(snapshot, starts.unwrap_or(&documents));
    nodes.extend(drawn.nodes.into_iter().map(|node| (node.id.clone(), node)));
    edges.extend(drawn.edges);
    Graph { nodes: nodes.into_values().collect(), edges }
}

/// All that the resource of one file leads to.
pub fn of_file(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Result<Graph> {
    let mut drawn = draw_tickets(snapshot, snapshot.document(path).as_slice());
    if !drawn.nodes.is_empty() {
        drawn.nodes.sort_by(|one, other| one.id.cmp(&other.id));
        return Ok(drawn);
    }
    let lead = snapshot.document(path).and_then(|it| resources::leading(snapshot, &it));
    let (_, lead) = lead.with_context(|| {
        let name = path.file_name().unwrap_or_default();
        format!("{name} has no dependencies to draw; open an agent, a task, a template or a skill")
    })?;
    Ok(build(snapshot, project, Some(&[lead])))
}

fn reachable(mut pending: Vec<String>, edges: &BTreeSet<Edge>) -> BTreeSet<String> {
    let mut reached = BTreeSet::new();
    while let Some(id) = pending.pop() {
        if reached.insert(id.clone()) {
            let onward = edges.range(Edge { from: id.clone(), to: String::new() }..);
            pending.extend(onward.take_while(|edge| edge.from == id).map(|edge| edge.to.clone()));
        }
    }
    reached
}
