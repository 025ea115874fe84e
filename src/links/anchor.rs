use std::sync::Arc;

use super::sections::Sections;
use super::{Citation, Link};
use crate::project::{Candidate, Lookup, Need, Reference, ReferenceKind, Resolution};
use crate::syntax::{Span, lines, markdown};

/// What follows `#` or `§`.
#[derive(Debug)]
pub struct Anchor {
    /// Empty for the document itself.
    pub file: Span,
    pub cited: bool,
}

impl Anchor {
    /// The documents in which it may lie: one, or the shards of one.
    fn documents(&self, at: &Lookup) -> Vec<Arc<Sections>> {
        let sections = |path: &_| Sections::of(at.snapshot, path);
        if self.file.is_empty() {
            return sections(&at.document.path).into_iter().collect();
        }
        let file = if self.cited {
            Reference::new(self.file, Citation::OfSource, Need::Optional)
        } else {
            Reference::new(self.file, Link, Need::Optional)
        };
        let Resolution::Found(found) = at.resolve(&file) else { return Vec::new() };
        let path = &found.location.path;
        match path.parent() {
            Some(shards) if found.spelling.is_none() => {
                let listing = at.snapshot.listing(shards);
                listing
                    .files()
                    .filter_map(|name| Sections::of(at.snapshot, &shards.join(name)))
                    .collect()
            }
            _ => sections(path).into_iter().collect(),
        }
    }
}

impl ReferenceKind for Anchor {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let (written, documents) = (at.written(reference), self.documents(at));
        if documents.is_empty() {
            return Resolution::Unknown;
        }
        let named = documents.iter().find_map(|it| {
            Some(Resolution::symbol(it.document.path.clone(), it.find(written, self.cited)?))
        });
        let quoted = || {
            let quoting = documents.iter().find(|it| self.cited && it.mentions(written))?;
            Some(Resolution::file(quoting.document.path.clone(), None))
        };
        named.or_else(quoted).unwrap_or(Resolution::MISSING)
    }

    fn candidates(&self, at: &Lookup, _: &Reference) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for sections in self.documents(at) {
            let name = sections.document.file_name();
            candidates
                .extend(sections.anchors(self.cited).map(|it| Candidate::described(it, name)));
        }
        candidates
    }

    fn explain(&self, at: &Lookup, reference: &Reference) -> Option<String> {
        let location = self.resolve(at, reference).found()?.location.clone();
        let target = at.snapshot.document(&location.path)?;
        let start = lines::line_at(target.text(), location.span?.start).start;
        Some(markdown::inert(&excerpt(&target.text()[start..])))
    }
}

/// How much of a section a hover shows.
const EXCERPT_BYTES: usize = 600;

/// The first line of `text`, and what follows up to the next heading or code.
pub fn excerpt(text: &str) -> String {
    let near = &text[..text.floor_char_boundary(EXCERPT_BYTES)];
    let end = ["\n#", "\n```"].iter().filter_map(|it| near.find(it)).min();
    let cut = if end.is_none() && near.len() < text.len() { "…" } else { "" };
    format!("{}{cut}", near[..end.unwrap_or(near.len())].trim())
}
