use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Facts, FileInfo, FileKind};
use crate::project::{MAX_FILE_BYTES, ReadError};
use crate::syntax::encoding::Encoding;
use crate::syntax::lines::LineIndex;
use crate::syntax::{Format, Parsers};

/// The text of a file. Files with the same bytes share one, and so are parsed once.
#[derive(Debug)]
pub struct Source {
    pub text: String,
    pub encoding: Encoding,
    /// Of the bytes, for a text that was read from disk.
    pub(super) digest: u128,
    lines: OnceLock<LineIndex>,
    facts: Mutex<Vec<Reading>>,
}

/// The facts of a text as one kind of file.
#[derive(Debug)]
struct Reading {
    kind: Arc<dyn FileKind>,
    format: Format,
    overlay: bool,
    facts: Arc<Facts>,
}

impl Source {
    pub fn new(text: String, encoding: Encoding) -> Self {
        Self { text, encoding, digest: 0, lines: OnceLock::new(), facts: Mutex::default() }
    }

    /// Refuses what no rule could read. A stray NUL further down is the `encoding` rule's.
    pub(super) fn checked(text: String, encoding: Encoding) -> Result<Self, ReadError> {
        if text.len() > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        if text.trim_start().lines().next().is_some_and(|first| first.contains('\0')) {
            return Err(ReadError::NotText);
        }
        Ok(Self::new(text, encoding))
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    pub(super) fn facts(&self, place: &FileInfo, parsers: &mut Parsers) -> Arc<Facts> {
        let FileInfo { kind, format, .. } = place;
        let overlay = place.overlay.is_some();
        let mut known = self.facts.lock().unwrap_or_else(PoisonError::into_inner);
        let is_alike = |it: &&Reading| {
            it.format == *format && it.overlay == overlay && it.kind.is_same(&**kind)
        };
        if let Some(reading) = known.iter().find(is_alike) {
            return Arc::clone(&reading.facts);
        }
        let mut facts = kind.facts(*format, &self.text, parsers);
        if let Some(overlay) = place.overlay {
            overlay(&self.text, &mut facts);
        }
        facts.finish();
        let facts = Arc::new(facts);
        known.reserve_exact(1);
        known.push(Reading {
            kind: Arc::clone(kind),
            format: *format,
            overlay,
            facts: Arc::clone(&facts),
        });
        facts
    }
}
