//! Whether a file is as its installer left it.

use std::fmt::Write;

use camino::Utf8Path;
use sha2::{Digest, Sha256};

use super::{Document, Snapshot};

/// Line ends do not count, since git changes them on checkout.
pub fn is_unchanged(snapshot: &Snapshot, document: &Document) -> bool {
    let recorded = document.layout().installed_hash(snapshot, &document.place, &document.path);
    let Some(recorded) = recorded.filter(|hash| !hash.is_empty()) else { return false };
    let matches = |text: &str| sha256(text.as_bytes()).starts_with(&recorded);
    matches(document.text()) || {
        let unix = document.text().replace("\r\n", "\n");
        matches(&unix) || matches(&unix.replace('\n', "\r\n"))
    }
}

/// Whether the install that `document` belongs to once had `path`.
pub fn was_installed(snapshot: &Snapshot, document: &Document, path: &Utf8Path) -> bool {
    document.layout().installed_hash(snapshot, &document.place, path).is_some()
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
