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
    /// Lets each skill stand for the steps and other files in its folder.
    pub fn fold_parts_into_skills(&mut self) {
        let skills = self.nodes.iter().filter(|node| node.kind == "skill");
        let by_folder: BTreeMap<_, _> =
            skills.filter_map(|it| Some((it.path.as_ref()?.parent()?, &it.id))).collect();
        let skill_of = |node: &Node| {
            let skill = node.path.as_ref()?.ancestors().find_map(|it| by_folder.get(it))?;
            (**skill != node.id).then(|| (node.id.clone(), (*skill).clone()))
        };
        let parts: BTreeMap<String, String> = self.nodes.iter().filter_map(skill_of).collect();
        let shown = |id: &String| parts.get(id).unwrap_or(id).clone();
        let edges = self.edges.iter().map(|it| Edge { from: shown(&it.from), to: shown(&it.to) });
        self.edges = edges.filter(|edge| edge.from != edge.to).collect();
        self.nodes.retain(|node| !parts.contains_key(&node.id));
    }
}
