//! The comment that ends an index. It is a stored format: version 1 must open for good.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::syntax::{Span, lines};

pub const INDEX: &str = "index.md";
const OPENER: &str = "<!-- callsheet-shards ";
const VERSION: &str = "1";

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Manifest {
    /// The document's path from the shard folder.
    pub source: String,
    /// Shards that no blank line followed.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub tight: BTreeSet<String>,
    /// Shards that began at a level-1 heading, and so kept their levels.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub unraised: BTreeSet<String>,
    /// Files that were given copies of link and footnote definitions.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub borrowing: BTreeSet<String>,
    /// The checksum of each file as written; for the index, without this comment.
    pub sums: BTreeMap<String, String>,
    /// The checksum of the document when the shards were last assembled into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assembled: Option<String>,
}

impl Manifest {
    /// The manifest's line in an index, with its ending.
    pub fn find(index: &str) -> Option<Span> {
        let mut starts = memchr::memmem::rfind_iter(index.as_bytes(), OPENER);
        let start = starts.find(|&start| lines::before(index, start).is_empty())?;
        Some(lines::with_ending(index, lines::line_at(index, start)))
    }

    /// The manifest that ends `index`, with its line.
    pub fn of(index: &str) -> Option<(Self, Span)> {
        let line = Self::find(index)?;
        Some((Self::parse(&index[line]).ok()?, line))
    }

    pub fn parse(line: &str) -> Result<Self> {
        let rest = line.strip_prefix(OPENER).unwrap_or(line).trim_end().trim_end_matches("-->");
        let (version, json) = rest.split_once(' ').unwrap_or((rest, ""));
        ensure!(
            version == VERSION,
            "these shards are in format {version}, and this Callsheet reads format {VERSION}; update it"
        );
        serde_json::from_str(json).context("the callsheet-shards comment in index.md is damaged")
    }

    /// Whether `text` is that file as it was written.
    pub fn has(&self, name: &str, text: &str) -> bool {
        self.sums.get(name) == Some(&file_checksum(name, text))
    }

    pub fn to_comment(&self) -> Result<String> {
        // A file name must not close the comment.
        let json = serde_json::to_string(self)?.replace('>', "\\u003e");
        Ok(format!("{OPENER}{VERSION} {json} -->"))
    }
}

/// Blind to carriage returns, which Git adds and removes.
pub fn checksum(text: &str) -> String {
    let mut hasher = Xxh3::new();
    text.split('\r').for_each(|piece| hasher.update(piece.as_bytes()));
    format!("{:08x}", hasher.digest() as u32)
}

/// The checksum of a file of a shard folder, as `sums` has it.
pub fn file_checksum(name: &str, text: &str) -> String {
    match Manifest::find(text).filter(|_| name == INDEX) {
        Some(line) => checksum(&[&text[..line.start], &text[line.end..]].concat()),
        None => checksum(text),
    }
}
