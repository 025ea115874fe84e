//! The comment that ends an index. It is a stored format: version 1 must open for good.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::syntax::{Span, lines};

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
}

impl Manifest {
    /// The manifest's line in an index, with its ending.
    pub fn find(index: &str) -> Option<Span> {
        let mut starts = memchr::memmem::rfind_iter(index.as_bytes(), OPENER);
        let start = starts.find(|&start| lines::before(index, start).is_empty())?;
        Some(lines::with_ending(index, lines::line_at(index, start)))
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
