//! Where each `#anchor` leads, in the whole document and in its shards.
//!
//! The two differ for repeated titles: the document's `#notes-1` is its shard's `#notes`.

use rustc_hash::FxHashMap;
use unicode_normalization::char::is_combining_mark;

use super::names::md_tree_slug;
use super::part::Part;

#[derive(Default)]
pub struct Anchors {
    /// For each part, the anchor that each of its headings has there.
    pub local: Vec<Vec<String>>,
    in_shards: FxHashMap<String, (usize, String)>,
    in_document: FxHashMap<(usize, String), String>,
}

impl Anchors {
    pub fn of(parts: &[Part]) -> Self {
        let mut anchors = Self::default();
        let mut document = Slugger::default();
        for (at, part) in parts.iter().enumerate() {
            let mut shard = Slugger::default();
            let mut own = Vec::new();
            for heading in &part.headings {
                let (whole, local) = (document.next(&heading.title), shard.next(&heading.title));
                anchors.in_document.insert((at, local.clone()), whole.clone());
                anchors.in_shards.insert(whole, (at, local.clone()));
                own.push(local);
            }
            anchors.local.push(own);
        }
        for (at, part) in parts.iter().enumerate() {
            let ids = part.ids.iter().map(|&id| part.text[id].to_lowercase());
            let titles = part.headings.iter().map(|heading| &heading.title);
            let explicit = titles.clone().filter_map(|it| it.strip_suffix('}')?.rsplit_once("{#"));
            let explicit = explicit.map(|(_, id)| id.to_lowercase());
            for other in ids.chain(explicit).chain(titles.map(|title| md_tree_slug(title))) {
                anchors.in_shards.entry(other.clone()).or_insert((at, other));
            }
        }
        anchors
    }

    /// The part that holds a document's anchor, and the anchor there.
    pub fn in_shards(&self, anchor: &str) -> Option<(usize, &str)> {
        self.in_shards.get(anchor).map(|(part, local)| (*part, local.as_str()))
    }

    pub fn in_document(&self, part: usize, anchor: &str) -> Option<&str> {
        self.in_document.get(&(part, anchor.to_owned())).map(String::as_str)
    }
}

/// GitHub's anchors, which editors follow too.
#[derive(Default)]
struct Slugger {
    repeats: FxHashMap<String, usize>,
}

impl Slugger {
    fn next(&mut self, title: &str) -> String {
        let keeps =
            |&it: &char| it.is_alphanumeric() || is_combining_mark(it) || "-_ ".contains(it);
        let base = title.to_lowercase().chars().filter(keeps).collect::<String>().replace(' ', "-");
        let mut slug = base.clone();
        while self.repeats.contains_key(&slug) {
            let count = self.repeats.entry(base.clone()).or_default();
            *count += 1;
            slug = format!("{base}-{count}");
        }
        self.repeats.insert(slug.clone(), 0);
        slug
    }
}
