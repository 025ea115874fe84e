//! Whether a file is as its installer left it.

use std::fmt::Write;

use camino::Utf8Path;
use sha2::{Digest, Sha256};

use super::{Document, Query, Snapshot};

struct IsUnchanged;

impl Query for IsUnchanged {
    type Value = bool;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> bool {
        let Some(document) = snapshot.document(path) else { return false };
        let Some(recorded) = recorded_hash(snapshot, &document) else { return false };
        let (text, matches) =
            (document.text(), |text: &str| sha256(text.as_bytes()).starts_with(&recorded));
        matches(text) || {
            let unix = text.replace("\r\n", "\n");
            let windows = unix.replace('\n', "\r\n");
            [unix, windows].iter().any(|other| other != text && matches(other))
        }
    }
}

/// Line ends do not count, since git changes them on checkout.
pub fn is_unchanged(snapshot: &Snapshot, path: &Utf8Path) -> bool {
    snapshot.get::<IsUnchanged>(path)
}

/// The start of the SHA-256 that the installer noted for `document`.
pub fn recorded_hash(snapshot: &Snapshot, document: &Document) -> Option<String> {
    let recorded = document.kind().installed_hash(snapshot, &document.place, &document.path);
    recorded.filter(|hash| !hash.is_empty())
}

/// Whether the install that `document` belongs to once had `path`.
pub fn was_installed(snapshot: &Snapshot, document: &Document, path: &Utf8Path) -> bool {
    document.kind().installed_hash(snapshot, &document.place, path).is_some()
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
