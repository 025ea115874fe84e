//! What a file held before an edit, as far as the event tells.

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::Snapshot;
use crate::project::git::Repository;
use crate::syntax::encoding;

pub struct Change {
    pub path: Utf8PathBuf,
    pub moved_from: Option<Utf8PathBuf>,
    pub before: Before,
}

pub enum Before {
    Absent,
    Text(String),
    /// Today's text without these, which are in the order that they were made.
    Replaced(Vec<Replacement>),
    /// The file was written over or deleted.
    Unknown,
}

pub struct Replacement {
    old: String,
    new: String,
}

impl Replacement {
    pub fn new(old: &str, new: &str) -> Self {
        Self { old: with_line_feeds(old), new: with_line_feeds(new) }
    }
}

impl Change {
    pub fn old_path(&self) -> &Utf8Path {
        self.moved_from.as_ref().unwrap_or(&self.path)
    }

    /// Whether the event tells exactly what the file held.
    pub fn is_exact(&self, snapshot: &Snapshot) -> bool {
        match &self.before {
            Before::Absent | Before::Text(_) => true,
            Before::Replaced(all) => self.undo(snapshot, all).is_some_and(|(_, is_exact)| is_exact),
            Before::Unknown => false,
        }
    }

    /// The best that is known of the old text; `None` for a new file.
    pub fn old_text(&self, snapshot: &Snapshot) -> Option<String> {
        match &self.before {
            Before::Absent => None,
            Before::Text(text) => Some(text.clone()),
            Before::Replaced(all) => {
                self.undo(snapshot, all).map(|(text, _)| text).or_else(|| self.committed())
            }
            // A file that is gone was there, whatever it held.
            Before::Unknown if !snapshot.is_file(&self.path) => {
                Some(self.committed().unwrap_or_default())
            }
            Before::Unknown => self.committed(),
        }
    }

    /// With whether each replacement had one possible place. Findings are compared by their text
    /// and not their line, so deleted text that is put back at the end mostly serves.
    fn undo(&self, snapshot: &Snapshot, all: &[Replacement]) -> Option<(String, bool)> {
        let mut text = with_line_feeds(&snapshot.source(&self.path).ok()?.text);
        let mut is_exact = true;
        for Replacement { old, new } in all.iter().rev() {
            if new.trim().is_empty() {
                (text, is_exact) = (format!("{text}\n{old}"), false);
                continue;
            }
            let places = text.matches(new).count();
            if places == 0 {
                return None;
            }
            is_exact &= places == 1;
            text = text.replace(new, old);
        }
        Some((text, is_exact))
    }

    fn committed(&self) -> Option<String> {
        let repository = Repository::containing(self.old_path()).ok()?;
        let name = repository.name(self.old_path())?;
        if !repository.filtered(&[&name]).ok()?.is_empty() {
            return None;
        }
        let bytes = repository.blobs(&[&format!("HEAD:{name}")]).ok()?.pop()??;
        Some(encoding::decode(bytes).0)
    }
}

/// Agents write LF in their edits, whatever the file has.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n")
}
