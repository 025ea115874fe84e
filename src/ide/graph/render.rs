//! A graph as Mermaid or DOT. Nodes are numbered, so a name is only ever a label.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Graph, Node};

fn fill(node: &Node) -> &'static str {
    match node.kind {
        "missing" => "#ffd6d6",
        "team" | "epic" | "initiative" => "#e7dcff",
        "agent" => "#d6e8ff",
        "skill" | "workflow" => "#d8f3dc",
        "template" => "#fff1c9",
        _ => "#f1f3f5",
    }
}

fn numbered_edges(graph: &Graph) -> impl Iterator<Item = (usize, usize)> {
    let numbers: FxHashMap<&str, usize> =
        graph.nodes.iter().enumerate().map(|(n, node)| (&*node.id, n)).collect();
    graph
        .edges
        .iter()
        .filter_map(move |edge| Some((*numbers.get(&*edge.from)?, *numbers.get(&*edge.to)?)))
}

pub fn mermaid(graph: &Graph) -> String {
    let escape = |c: char| {
        if c.is_alphanumeric() || " -./".contains(c) {
            c.to_string()
        } else {
            format!("#{};", u32::from(c))
        }
    };
    let mut out = "flowchart LR\n".to_owned();
    for (number, node) in graph.nodes.iter().enumerate() {
        let name: String = node.name.chars().map(escape).collect();
        let border = if node.missing { "#c92a2a,stroke-dasharray:4" } else { "#868e96" };
        let _ = writeln!(out, "  n{number}[\"{name}<br>({})\"]", node.kind);
        let _ = writeln!(out, "  style n{number} fill:{},color:#000,stroke:{border}", fill(node));
    }
    for (from, to) in numbered_edges(graph) {
        let _ = writeln!(out, "  n{from} --> n{to}");
    }
    out
}

pub fn dot(graph: &Graph) -> String {
    let mut out = "digraph callsheet {\n  rankdir=LR\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica]\n".to_owned();
    for (number, node) in graph.nodes.iter().enumerate() {
        let name = node
            .name
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
            .replace(char::is_control, " ");
        let border =
            if node.missing { ", color=\"#c92a2a\", style=\"rounded,filled,dashed\"" } else { "" };
        let _ = writeln!(
            out,
            "  n{number} [label=\"{name}\\n({})\", fillcolor=\"{}\"{border}]",
            node.kind,
            fill(node)
        );
    }
    for (from, to) in numbered_edges(graph) {
        let _ = writeln!(out, "  n{from} -> n{to}");
    }
    out + "}\n"
}
