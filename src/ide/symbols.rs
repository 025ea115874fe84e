//! The outline of a document, and the search for a name in a workspace.

use camino::Utf8PathBuf;

use super::names::{Name, Names};
use crate::project::{Document, Location, Snapshot};
use crate::syntax::Span;
use crate::syntax::data::Node;
use crate::syntax::markup::Form;

const MAX_MATCHES: usize = 500;
/// Editors and their JSON parsers recurse over the outline.
const MAX_DEPTH: usize = 32;

#[derive(Debug)]
pub struct Outline {
    pub name: String,
    pub kind: &'static str,
    pub span: Span,
    pub extent: Span,
    pub children: Vec<Outline>,
}

pub fn outline(document: &Document) -> Vec<Outline> {
    let (text, facts) = (document.text(), &document.facts);
    let mut flat = Vec::new();
    let mut add = |name: &str, kind, span: Span, extent: Span| {
        let extent = Span::new(extent.start.min(span.start), extent.end.max(span.end));
        if !name.trim().is_empty() {
            flat.push(Outline { name: name.to_owned(), kind, span, extent, children: Vec::new() });
        }
    };
    for (index, heading) in document.headings().iter().enumerate() {
        add(&heading.title, "section", heading.span, facts.markdown.section(index, text));
    }
    for block in
        facts.markup.blocks.iter().filter(|it| matches!(it.form, Form::Repeat | Form::Condition))
    {
        add(&text[block.open], "block", block.open, block.span());
    }
    let headings: Vec<Span> = document.headings().iter().map(|heading| heading.span).collect();
    for symbol in facts.symbols.iter().filter(|it| Span::find(&headings, it.span.start).is_none()) {
        add(&symbol.name, symbol.kind, symbol.span, symbol.extent);
    }
    facts.root().walk(&mut |keys, node| {
        if keys.len() < 2
            && (keys.is_empty() || facts.symbols.is_empty())
            && !is_item(facts.root(), keys)
        {
            for entry in node.entries() {
                add(entry.name(), "key", entry.key.span, entry.value.span);
            }
        }
        for item in node.items() {
            let label = ["title", "id", "code"].into_iter().find_map(|key| item.get(key));
            if let Some(label) = label {
                add(label.text().unwrap_or_default(), "section", label.span, item.span);
            }
        }
    });
    nest(flat)
}

fn is_item(root: &Node, keys: &[&str]) -> bool {
    root.at(keys).is_none_or(Node::is_list)
}

fn nest(mut flat: Vec<Outline>) -> Vec<Outline> {
    flat.sort_by_key(|it| (it.extent.start, std::cmp::Reverse(it.extent.end)));
    flat.dedup_by(|a, b| a.span == b.span);
    let (mut top, mut open): (Vec<Outline>, Vec<Outline>) = (Vec::new(), Vec::new());
    for next in flat.into_iter().map(Some).chain([None]) {
        loop {
            let is_full = open.len() == MAX_DEPTH;
            let is_done = |last: &mut Outline| {
                is_full || next.as_ref().is_none_or(|it| it.extent.start >= last.extent.end)
            };
            let Some(done) = open.pop_if(is_done) else { break };
            match open.last_mut() {
                // A heading inside a block may run on past the block's end.
                Some(parent) => {
                    parent.extent.end = parent.extent.end.max(done.extent.end);
                    parent.children.push(done);
                }
                None => top.push(done),
            }
        }
        open.extend(next);
    }
    top
}

pub struct Match {
    pub name: String,
    pub kind: &'static str,
    pub location: Location,
}

/// Resources and symbols whose names hold the letters of `query` in order, best first.
pub fn search(snapshot: &Snapshot, folders: &[Utf8PathBuf], query: &str) -> Vec<Match> {
    let query = query.to_lowercase();
    let mut matches = Vec::new();
    for folder in folders.iter().flat_map(|folder| snapshot.folders_of(folder)) {
        let paths = &snapshot.files_under(&folder).paths;
        for (path, names) in
            paths.iter().zip(snapshot.map_files(paths, |it| snapshot.get::<Names>(it)))
        {
            for &Name { ref text, kind, span } in &names.defined {
                let lower = text.to_lowercase();
                let mut letters = lower.chars();
                if query.chars().all(|wanted| letters.any(|letter| letter == wanted)) {
                    let rank = (!lower.contains(&query), span.is_some(), text.len());
                    let location = Location { path: path.clone(), span };
                    matches.push((rank, Match { name: text.to_string(), kind, location }));
                }
            }
        }
    }
    matches.sort_by_key(|(rank, _)| *rank);
    matches.into_iter().take(MAX_MATCHES).map(|(_, found)| found).collect()
}
