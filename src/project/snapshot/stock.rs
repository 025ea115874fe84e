//! Whose a file is: the team's, or an installer's.

use std::fmt::Write;
use std::sync::Arc;

use camino::Utf8Path;
use sha2::{Digest, Sha256};

use super::{Document, Query, Snapshot};
use crate::project::Cutoff;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    Team,
    /// BMad's, and the team may have edited it.
    Altered,
    /// BMad's by its name, of a release that may be unknown, so only a sure fault is the team's.
    Presumed,
    /// BMad's: as it was installed, generated, or in a vendored copy of its source.
    Stock,
    /// Left by an install that has since been replaced.
    Leftover,
    /// Installed from elsewhere, and no part of the method.
    ThirdParty,
}

impl Provenance {
    /// What an installer's manifest says of `document`, if it lists it.
    pub fn recorded(snapshot: &Snapshot, document: &Document) -> Option<Self> {
        recorded_hash(snapshot, document)?;
        Some(if is_unchanged(snapshot, &document.path) { Self::Stock } else { Self::Altered })
    }
}

struct IsUnchanged;

impl Query for IsUnchanged {
    type Value = bool;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> bool {
        let Some(document) = snapshot.document(path) else { return false };
        let Some(hash) = recorded_hash(snapshot, &document) else { return false };
        // Comparing with the saved file stops at the first difference, and hashing does not.
        let is_edited = snapshot.is_open(path)
            && snapshot
                .get::<Installed>(path)
                .is_some_and(|it| it.lines().ne(document.text().lines()));
        !is_edited && has_hash(document.text(), &hash)
    }
}

/// The text of a saved file, if it is as the installer wrote it.
struct Installed;

impl Query for Installed {
    type Value = Option<Arc<str>>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let (place, saved) = (snapshot.place(path)?, snapshot.saved_source(path).ok()?);
        let hash = place.kind.installed_hash(snapshot, &place, path)?;
        has_hash(&saved.text, &hash).then(|| saved.text.as_str().into())
    }
}

/// Line ends do not count, since git changes them on checkout.
pub fn has_hash(text: &str, recorded: &str) -> bool {
    let matches = |text: &str| sha256(text.as_bytes()).starts_with(recorded);
    matches(text) || {
        let unix = text.replace("\r\n", "\n");
        let windows = unix.replace('\n', "\r\n");
        [unix, windows].iter().any(|other| other != text && matches(other))
    }
}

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
