//! Rewrites link destinations for the shard folder, and back.

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use super::anchors::Anchors;
use super::part::Part;
use crate::project::{Edit, paths};

pub struct Links<'a> {
    parts: &'a [Part],
    by_name: FxHashMap<&'a str, usize>,
    pub anchors: Anchors,
    /// From the shards to the document's folder, with a final slash.
    up: String,
    /// The way back, likewise.
    down: String,
}

impl<'a> Links<'a> {
    /// `source` is the document's path from `folder`.
    pub fn new(parts: &'a [Part], folder: &Utf8Path, source: &str) -> Self {
        let up = source.rsplit_once('/').map_or(".", |(up, _)| up);
        let down = paths::relative(folder, &paths::join(folder, up));
        Self {
            parts,
            by_name: parts.iter().enumerate().map(|(at, part)| (&*part.name, at)).collect(),
            anchors: Anchors::of(parts),
            up: escaped(up) + "/",
            down: escaped(&down) + "/",
        }
    }

    /// Edits that make the links of `text` work in the file of part `at`.
    pub fn for_shard(&self, at: usize, text: &Part) -> Vec<Edit> {
        rewritten(text, |link| {
            let moved = self.shard_link(at, link)?;
            (self.document_link(at, &moved)? == link).then_some(moved)
        })
    }

    pub fn for_document(&self, at: usize) -> Vec<Edit> {
        rewritten(&self.parts[at], |link| self.document_link(at, link))
    }

    fn shard_link(&self, at: usize, link: &str) -> Option<String> {
        if let Some(written) = link.strip_prefix('#') {
            let anchor = normalized(written);
            let (owner, local) = self.anchors.in_shards(&anchor)?;
            let file = if owner == at { "" } else { &format!("./{}", self.parts[owner].name) };
            return Some(format!("{file}#{}", respelled(written, local)));
        }
        // A leading `./` stays in front, so that `./a` and `a` each come back as they were.
        let (dot, rest) = link.strip_prefix("./").map_or(("", link), |rest| ("./", rest));
        is_relative(link).then(|| format!("{dot}{}{rest}", self.up))
    }

    fn document_link(&self, at: usize, link: &str) -> Option<String> {
        let (file, anchor) = link.split_once('#').map_or((link, None), |(a, b)| (a, Some(b)));
        let name = paths::percent_decoded(file.strip_prefix("./").unwrap_or(file));
        let owner = if file.is_empty() { Some(at) } else { self.by_name.get(&*name).copied() };
        if let Some(owner) = owner {
            let first = || if file.is_empty() { None } else { self.anchors.local[owner].first() };
            let written = anchor.or_else(|| first().map(String::as_str))?;
            let whole = self.anchors.in_document(owner, &normalized(written));
            return Some(format!("#{}", whole.map_or(written.into(), |it| respelled(written, it))));
        }
        if !is_relative(link) {
            return None;
        }
        let undotted = link.strip_prefix("./").unwrap_or(link);
        Some(match (link.strip_prefix(&self.up), undotted.strip_prefix(&self.up)) {
            (Some(rest), _) => rest.to_owned(),
            (None, Some(rest)) => format!("./{rest}"),
            (None, None) => format!("{}{undotted}", self.down),
        })
    }
}

fn rewritten(part: &Part, rewrite: impl Fn(&str) -> Option<String>) -> Vec<Edit> {
    let edit = |&span| Some(Edit::replace(span, rewrite(&part.text[span])?));
    part.links.iter().filter_map(edit).collect()
}

fn normalized(anchor: &str) -> String {
    paths::percent_decoded(anchor).to_lowercase()
}

/// `anchor` in the letter case and percent-encoding of `written`, which may differ in its number.
fn respelled(written: &str, anchor: &str) -> String {
    let unnumbered = written.rsplit_once('-').map(|(base, _)| base);
    let mut bases = [Some(written), unnumbered].into_iter().flatten();
    bases
        .find_map(|base| Some(format!("{base}{}", anchor.strip_prefix(&normalized(base))?)))
        .unwrap_or_else(|| anchor.to_owned())
}

/// Not a URL, an absolute path, an anchor or a placeholder.
pub fn is_relative(link: &str) -> bool {
    let first_segment = link.split(['/', '#', '?']).next().unwrap_or(link);
    !first_segment.is_empty() && !first_segment.contains(':') && !link.starts_with(['{', '\\', '$'])
}

/// A path as a link destination.
fn escaped(path: &str) -> String {
    let escape = |character: char| match character {
        ' '
        | '('
        | ')'
        | '<'
        | '>'
        | '"'
        | '\''
        | '#'
        | '?'
        | '%'
        | ':'
        | '|'
        | '`'
        | '\\'
        | '['
        | ']'
        | '{'
        | '$'
        | '&'
        | '\0'..='\x1f' => format!("%{:02X}", character as u32),
        other => other.to_string(),
    };
    path.chars().map(escape).collect()
}
