//! What an installer's manifest says of a file.

use std::borrow::Cow;
use std::sync::Arc;

use camino::Utf8Path;
use sha2::{Digest, Sha256};

use super::{Document, Query, Snapshot};
use crate::project::Cutoff;

/// Whether the manifest lists `document`, with another text.
pub fn is_edited(snapshot: &Snapshot, document: &Document) -> bool {
    recorded_hash(snapshot, &document.path).is_some() && !is_unchanged(snapshot, &document.path)
}

struct IsUnchanged;

impl Query for IsUnchanged {
    type Value = bool;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> bool {
        let Some(hash) = recorded_hash(snapshot, path) else { return false };
        let Ok(source) = snapshot.source(path) else { return false };
        // Comparing with the saved file stops at the first difference, and hashing does not.
        let is_edited = snapshot.is_open(path)
            && snapshot.get::<Installed>(path).is_some_and(|it| it.lines().ne(source.text.lines()));
        !is_edited && has_hash(&source.text, &hash)
    }
}

/// The text of a saved file, if it is as the installer wrote it.
struct Installed;

impl Query for Installed {
    type Value = Option<Arc<str>>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let (hash, saved) = (recorded_hash(snapshot, path)?, snapshot.saved_source(path).ok()?);
        has_hash(&saved.text, &hash).then(|| saved.text.as_str().into())
    }
}

/// Line ends do not count, since git changes them on checkout.
pub fn has_hash(text: &str, recorded: &str) -> bool {
    with_any_line_ends(text, |text| sha256(text.as_bytes()).starts_with(recorded))
}

pub fn with_any_line_ends(text: &str, matches: impl Fn(&str) -> bool) -> bool {
    matches(text) || {
        let unix =
            if text.contains('\r') { Cow::Owned(text.replace("\r\n", "\n")) } else { text.into() };
        let windows = || unix.split('\n').collect::<Vec<_>>().join("\r\n");
        unix.len() < text.len() && matches(&unix) || matches(&windows())
    }
}

pub fn is_unchanged(snapshot: &Snapshot, path: &Utf8Path) -> bool {
    snapshot.get::<IsUnchanged>(path)
}

/// The start of the SHA-256 that the installer noted for `path`.
pub fn recorded_hash(snapshot: &Snapshot, path: &Utf8Path) -> Option<String> {
    let place = snapshot.place(path)?;
    place.kind.installed_hash(snapshot, &place, path).filter(|hash| !hash.is_empty())
}

/// Whether the install that `document` belongs to once had `path`.
pub fn was_installed(snapshot: &Snapshot, document: &Document, path: &Utf8Path) -> bool {
    document.kind().installed_hash(snapshot, &document.place, path).is_some()
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
