//! What each section of a document names, whatever stands around it. While a document is typed
//! in, only the edited section is searched again.

use super::prerequisites;
use crate::language::mentions::{self, Mention};
use crate::language::requirement_ids;
use crate::links::method_path::MethodPath;
use crate::syntax::Span;
use crate::syntax::markdown::incremental::Placed;
use crate::syntax::markdown::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sighting {
    Id(Mention),
    Prerequisite(Mention),
    /// Listed among the dependencies, under a label that may mean either direction.
    Neighbour(Mention),
    Requirement(Span),
    MethodPath(Span),
}

/// Each list is in the order of the text.
#[derive(Default)]
pub(super) struct Sightings {
    pub mentions: Vec<Mention>,
    pub prerequisites: Vec<Mention>,
    pub neighbours: Vec<Mention>,
    pub requirements: Vec<Span>,
    pub method_paths: Vec<Span>,
}

pub(super) fn find(text: &str, tree: &Tree) -> Vec<Sighting> {
    let mut all: Vec<_> =
        mentions::find_with_tables(text, tree).into_iter().map(Sighting::Id).collect();
    all.extend(prerequisites::read(text, tree).into_iter().map(Sighting::Prerequisite));
    all.extend(prerequisites::neighbours(text, tree).into_iter().map(Sighting::Neighbour));
    all.extend(requirement_ids::find(text).map(Sighting::Requirement));
    all.extend(MethodPath::find(text).into_iter().map(Sighting::MethodPath));
    all.sort_by_key(Placed::start);
    all
}

impl Sightings {
    pub fn sorted_out(all: &[Sighting]) -> Self {
        let mut sorted = Self::default();
        for sighting in all {
            match *sighting {
                Sighting::Id(it) => sorted.mentions.push(it),
                Sighting::Prerequisite(it) => sorted.prerequisites.push(it),
                Sighting::Neighbour(it) => sorted.neighbours.push(it),
                Sighting::Requirement(it) => sorted.requirements.push(it),
                Sighting::MethodPath(it) => sorted.method_paths.push(it),
            }
        }
        sorted
    }
}

impl Placed for Sighting {
    fn start(&self) -> usize {
        match self {
            Self::Id(it) | Self::Prerequisite(it) | Self::Neighbour(it) => it.span.start,
            Self::Requirement(span) | Self::MethodPath(span) => span.start,
        }
    }

    fn shift(&mut self, by: isize) {
        match self {
            Self::Id(it) | Self::Prerequisite(it) | Self::Neighbour(it) => {
                it.span.shift(by);
                it.keyword = it.keyword.map(|at| at.wrapping_add_signed(by));
            }
            Self::Requirement(span) | Self::MethodPath(span) => span.shift(by),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Parsers;

    #[test]
    fn every_edit_gives_what_a_fresh_search_gives() {
        let pieces: Vec<_> = "\n;\n\n;\r\n;\n## Dependencies\n;\n### Story 1.2: Lids\n;\n# Epic 2\n;Story ;Stories ;1.1;\
            , 1.3;-; and ;Depends on: ;\n- ;FR;7;`;`_bmad/a.md`;```;Story | Days\n-|-\n;|;(;);é"
            .split(';')
            .collect();
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let mut parts: Vec<_> =
                (0..40).filter_map(|_| random.choice(&pieces).copied()).collect();
            let mut following = Parsers::default();
            for _ in 0..20 {
                let at = random.usize(..parts.len());
                parts[at] = if random.bool() { random.choice(&pieces).unwrap() } else { "" };
                let text = parts.concat();
                assert_eq!(
                    following.markdown(&text, find).2,
                    find(&text, &Tree::parse(&text).1),
                    "{text:?}"
                );
            }
        }
    }
}
