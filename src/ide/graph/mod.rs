//! Which resources depend on which.

pub mod render;

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8PathBuf;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Node {
    /// Its path from the project, or `missing:` and its name.
    pub id: String,
    pub name: String,
    pub kind: &'static str,
    pub path: Option<Utf8PathBuf>,
    pub missing: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Edge {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: BTreeSet<Edge>,
}

impl Graph {
    /// Lets each skill, and each workflow that has a folder, stand for the other files in it.
    pub fn fold_parts_into_skills(&mut self) {
        let leads = |node: &Node| {
            let name = node.path.as_ref().and_then(|path| path.file_name()).unwrap_or_default();
            node.kind == "skill" || node.kind == "workflow" && name.starts_with("workflow")
        };
        let folders: BTreeMap<_, _> = self
            .nodes
            .iter()
            .filter_map(|it| Some((&it.id, it.path.as_ref()?.parent()?)))
            .collect();
        let mut leaders: BTreeMap<_, Vec<&Node>> = BTreeMap::new();
        for lead in self.nodes.iter().filter(|node| leads(node)) {
            leaders.entry(folders.get(&lead.id).copied()).or_default().push(lead);
        }
        let entered: BTreeSet<_> =
            self.edges.iter().filter_map(|it| Some((&it.from, *folders.get(&it.to)?))).collect();
        let skill_of = |node: &Node| {
            let folder = *folders.get(&node.id)?;
            let around = folder.ancestors().filter_map(|own| Some((leaders.get(&Some(own))?, own)));
            // A skill, else the nearest workflow; of several there, one that names a file beside it.
            let (lead, _) = around
                .flat_map(|(leads, own)| leads.iter().map(move |&lead| (lead, own)))
                .max_by_key(|(lead, own)| {
                    let is_entry = entered.contains(&(&lead.id, folder));
                    (lead.kind == "skill", own.as_str().len(), is_entry)
                })?;
            let is_peer = leads(node) && lead.kind == "workflow";
            (lead.id != node.id && !is_peer).then(|| (node.id.clone(), lead.id.clone()))
        };
        let parts: BTreeMap<String, String> = self.nodes.iter().filter_map(skill_of).collect();
        let shown = |id: &String| parts.get(id).unwrap_or(id).clone();
        let edges = self.edges.iter().map(|it| Edge { from: shown(&it.from), to: shown(&it.to) });
        self.edges = edges.filter(|edge| edge.from != edge.to).collect();
        self.nodes.retain(|node| !parts.contains_key(&node.id));
    }
}
