//! Finds the part of a document that a loosely written anchor means.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use crate::language::prose::squashed;
use crate::language::{mentions, requirement_ids};
use crate::project::{Document, Query, Snapshot, paths};
use crate::syntax::Span;

/// A document's headings, ready to compare.
pub struct Sections {
    pub document: Arc<Document>,
    /// Each title squashed, whole and bare.
    titles: Vec<(String, String)>,
    /// The headings that have each of those forms, in order.
    by_title: [FxHashMap<String, Vec<usize>>; 2],

    by_number: FxHashMap<String, Vec<usize>>,
    body: OnceLock<String>,
}

/// A title without its number, or a remark in brackets.
fn bare(title: &str) -> &str {
    let words = title.trim_start_matches(|c: char| !c.is_alphabetic());
    words.split(" (").next().unwrap_or(words)
}

/// The `5.5` of `5.5 Queues`, `§5.5` and `Section 5.5`.
fn section_number(title: &str) -> Option<&str> {
    let start = title.trim_start_matches(|c: char| !c.is_alphanumeric());
    let start =
        ["Section", "section"].iter().find_map(|it| start.strip_prefix(it)).unwrap_or(start);
    let start = start.trim_start_matches([' ', '-']);
    let number =
        start.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.trim_end_matches('.');
    (!number.is_empty()).then_some(number)
}

impl Query for Sections {
    type Value = Option<Arc<Self>>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let document = snapshot.document(path)?;
        let headings = document.headings().iter();
        let titles: Vec<_> =
            headings.map(|it| (squashed(&it.title), squashed(bare(&it.title)))).collect();
        let mut by_title = [FxHashMap::default(), FxHashMap::default()];
        for (index, (whole, bare)) in titles.iter().enumerate() {
            for (known, title) in by_title.iter_mut().zip([whole, bare]) {
                known.entry(title.clone()).or_insert_with(Vec::new).push(index);
            }
        }

        let mut by_number = FxHashMap::<_, Vec<_>>::default();
        for (index, heading) in document.headings().iter().enumerate() {
            if let Some(number) = section_number(&heading.title) {
                by_number.entry(number.to_owned()).or_default().push(index);
            }
        }

        Some(Arc::new(Self { document, titles, by_title, by_number, body: OnceLock::new() }))
    }
}

impl Sections {
    pub fn of(snapshot: &Snapshot, path: &Utf8Path) -> Option<Arc<Self>> {
        snapshot.get::<Self>(path)
    }

    /// How a citation, or else a link, names each heading.
    pub fn anchors(&self, cited: bool) -> impl Iterator<Item = String> {
        let titles = self.document.headings().iter().map(|it| &it.title);
        titles.map(move |it| if cited { it.replace(['[', ']', '`', ';'], "") } else { slug(it) })
    }

    /// The heading or the definition that `anchor` names. Only a cited one may name it in part.
    pub fn find(&self, anchor: &str, cited: bool) -> Option<Span> {
        let anchor = paths::percent_decoded(anchor);
        let headings = self.document.headings();
        let content = |index: usize| headings[index].content;
        let everywhere = 0..headings.len();
        (self.exactly(&anchor, everywhere.clone()).map(content))
            .or_else(|| self.by_id(&anchor))
            .or_else(|| cited.then(|| self.heading(&anchor, everywhere))?.map(content))
    }

    /// Whether the anchor names lines, or words of the body.
    pub fn mentions(&self, anchor: &str) -> bool {
        let wanted = squashed(anchor);
        let numbers = ["lines", "line", "l"].iter().find_map(|it| wanted.strip_prefix(it));
        let body = || self.body.get_or_init(|| squashed(self.document.text()));
        let first = || squashed(anchor.split([',', '(', ':']).next().unwrap_or(anchor));
        numbers.is_some_and(|it| it.starts_with(char::is_numeric)) || body().contains(&first())
    }

    /// The heading among `within` that `name` means: whole, as parent and child, or in part.
    pub fn heading(&self, name: &str, within: Range<usize>) -> Option<usize> {
        let parts =
            name.split(" - ").flat_map(|it| it.split(['>', '→', '#', '/', ',', '—', '(', ':']));
        let mut found = None;
        for part in parts.take(8) {
            let below = found.map_or(within.start, |index| index + 1)..within.end;
            found = self.exactly(part, below).or(found);
        }
        (self.exactly(name, within.clone()))
            .or(found)
            .or_else(|| self.by_number(name, within.clone()))
            .or_else(|| self.partly(name, within))
    }

    fn exactly(&self, name: &str, within: Range<usize>) -> Option<usize> {
        self.by_title.iter().zip([name, bare(name)]).find_map(|(known, name)| {
            let indexes = known.get(&Some(squashed(name)).filter(|it| !it.is_empty())?)?;
            let first = indexes.get(indexes.partition_point(|&it| it < within.start));
            first.copied().filter(|it| within.contains(it))
        })
    }

    fn by_number(&self, name: &str, within: Range<usize>) -> Option<usize> {
        self.by_number.get(section_number(name)?)?.iter().copied().find(|it| within.contains(it))
    }

    fn partly(&self, name: &str, within: Range<usize>) -> Option<usize> {
        const SHORTEST: usize = 3;
        let wanted = squashed(bare(name));
        let words: Vec<_> = name
            .split(|c: char| !c.is_alphanumeric())
            .map(squashed)
            .filter(|it| it != "and")
            .collect();
        let title = |index: usize| &self.titles[index].1;
        let longer =
            within.clone().filter(|&it| words.iter().all(|word| self.titles[it].0.contains(word)));
        let shorter = within.filter(|&it| title(it).len() > SHORTEST && wanted.contains(title(it)));
        let best = longer
            .min_by_key(|&it| title(it).len())
            .or_else(|| shorter.max_by_key(|&it| title(it).len()));
        if wanted.len() >= SHORTEST { best } else { None }
    }

    /// The requirement, the story or the epic that `anchor` names by its id.
    fn by_id(&self, anchor: &str) -> Option<Span> {
        let (text, symbols) = (self.document.text(), &self.document.facts.symbols);
        let upper = anchor.to_ascii_uppercase();
        let requirement = requirement_ids::find(&upper).find_map(|span| {
            let key = requirement_ids::key(&upper[span]);
            symbols.iter().filter(|it| it.kind == "requirement").find(|it| {
                requirement_ids::key(&it.name) == key
                    || requirement_ids::rest_of_range(text, it.span).0.contains(&key)
            })
        });
        let planned = || {
            let mention = mentions::find(anchor).into_iter().min_by_key(|it| it.is_epic)?;
            let kind = if mention.is_epic { "epic" } else { "story" };
            let lead = format!("{} ", mention.id);
            let meant = symbols.iter().filter(|it| it.kind == kind && it.name.starts_with(&lead));
            meant.max_by_key(|it| it.extent.len())
        };
        requirement.or_else(planned).map(|it| it.span)
    }
}

/// The anchor that GitHub gives a heading.
pub fn slug(title: &str) -> String {
    let kept = title.trim().chars().filter(|&c| c.is_alphanumeric() || " -_".contains(c));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}
