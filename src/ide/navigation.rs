//! Definition, references, highlights and links.

use std::collections::BTreeSet;

use super::local_names;
use super::names::Names;
use crate::project::{Document, Location, Need, Snapshot, Use};
use crate::syntax::Span;

/// The reference under the cursor and where it leads.
pub fn definition(
    snapshot: &Snapshot,
    document: &Document,
    cursor: usize,
) -> Option<(Span, Location)> {
    let mut touched: Vec<_> =
        document.facts.references.iter().filter(|it| it.span.touches(cursor)).collect();
    touched.sort_by_key(|it| (!it.span.contains(cursor), it.span.len()));
    touched.into_iter().find_map(|reference| {
        Some((reference.span, snapshot.resolve(document, reference).found()?.location.clone()))
    })
}

/// What the cursor is about: a reference's target, a definition, or else the whole file.
pub fn subject(snapshot: &Snapshot, document: &Document, cursor: usize) -> Location {
    let span = document.facts.symbol_at(cursor).map(|symbol| symbol.span);
    definition(snapshot, document, cursor)
        .map_or(Location { path: document.path.clone(), span }, |(_, it)| it)
}

/// `uses` as seen from `from`, with identical copies listed once.
fn without_copies(snapshot: &Snapshot, from: &Document, mut uses: Vec<Use>) -> Vec<Use> {
    let all: BTreeSet<_> = uses.iter().map(|it| it.path.to_string()).collect();
    uses.retain(|it| {
        let original = &snapshot.get::<Names>(&it.path).original;
        it.path == from.path || !original.as_ref().is_some_and(|it| all.contains(it.as_str()))
    });
    uses
}

/// Every reference to the file itself.
pub fn references_to_file(snapshot: &Snapshot, document: &Document) -> Vec<Location> {
    let uses = snapshot.uses_in_project(document, &whole(document));
    without_copies(snapshot, document, uses).iter().map(place_of).collect()
}

/// The uses of the resource that a document is, if it is one. They may lag behind typing.
pub fn uses_of_resource(snapshot: &Snapshot, document: &Document) -> Option<Vec<Location>> {
    document.kind().resource(snapshot, document)?;
    let uses = without_copies(snapshot, document, snapshot.recent_uses(document, &whole(document)));
    Some(uses.iter().filter(|it| it.need != Need::Declaration).map(place_of).collect())
}

pub fn whole(document: &Document) -> Location {
    Location { path: document.path.clone(), span: None }
}

fn place_of(found: &Use) -> Location {
    Location { path: found.path.clone(), span: Some(found.span) }
}

pub fn references(
    snapshot: &Snapshot,
    document: &Document,
    cursor: usize,
    with_definition: bool,
) -> Vec<Location> {
    let here = |span| Location { path: document.path.clone(), span: Some(span) };
    if definition(snapshot, document, cursor).is_none()
        && let Some(name) = local_names::at(snapshot, document, cursor)
    {
        return name.occurrences.into_iter().map(here).collect();
    }
    let target = subject(snapshot, document, cursor);
    let mut locations = Vec::new();
    let mut is_declared = false;
    let uses = snapshot.uses_in_project(document, &target);
    for Use { path, span, need } in without_copies(snapshot, document, uses) {
        let is_declaration = need == Need::Declaration;
        is_declared |= is_declaration || (path == target.path && Some(span) == target.span);
        if with_definition || !is_declaration {
            locations.push(Location { path, span: Some(span) });
        }
    }
    if with_definition && !is_declared && snapshot.is_file(&target.path) {
        locations.insert(0, target);
    }
    locations
}

/// The places in this file that are about the same thing as the cursor.
pub fn highlights(snapshot: &Snapshot, document: &Document, cursor: usize) -> Vec<Span> {
    let is_named = definition(snapshot, document, cursor).is_some()
        || document.facts.symbol_at(cursor).is_some();
    if is_named {
        let target = subject(snapshot, document, cursor);
        let mut spans: Vec<Span> =
            if target.path == document.path { Vec::from_iter(target.span) } else { Vec::new() };
        snapshot.each_found(document, |reference, found| {
            spans.extend((found.location == target).then_some(reference.span));
        });
        spans.sort_unstable();
        spans.dedup();
        return spans;
    }
    if let Some(name) = local_names::at(snapshot, document, cursor) {
        return name.occurrences;
    }
    let mut ends = document.facts.markup.blocks.iter().map(|block| [Some(block.open), block.close]);
    let pair = ends.find(|ends| ends.iter().flatten().any(|end| end.touches(cursor)));
    pair.into_iter().flatten().flatten().collect()
}

/// Every reference that leads to another file.
pub fn links(snapshot: &Snapshot, document: &Document) -> Vec<(Span, Location)> {
    let mut links: Vec<(Span, Location)> = Vec::new();
    snapshot.each_found(document, |reference, found| {
        let overlaps = links.last().is_some_and(|(last, _)| last.end > reference.span.start);
        if !overlaps
            && found.location.path != document.path
            && snapshot.is_file(&found.location.path)
        {
            links.push((reference.span, found.location.clone()));
        }
    });
    links
}
