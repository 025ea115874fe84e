//! The text of the files on disk. Of a text that was evicted only a digest is left.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::Read;
use crate::project::{ProjectPath, ReadError, Source};
use crate::syntax::encoding;

/// More than the files that one document leans on, so that typing does not read them again.
const HEAVY_BYTES: usize = 1 << 20;

enum Text {
    Held(Arc<Source>),
    Evicted(u128),
    Unreadable(Box<ReadError>),
}

struct Entry {
    text: Text,
    /// It had changed when it was read again, so values may stem from either text.
    is_mixed: bool,
}

#[derive(Default)]
pub struct Texts {
    by_path: DashMap<ProjectPath, Entry, FxBuildHasher>,
    by_digest: DashMap<u128, Weak<Source>, FxBuildHasher>,
    /// The files that were read since the last eviction, and the bytes of those that were new.
    held: Mutex<Vec<ProjectPath>>,
    held_bytes: AtomicUsize,
}

impl Text {
    fn of(read: Read) -> Self {
        read.map_or_else(|error| Self::Unreadable(Box::new(error)), Self::Held)
    }

    fn identity(&self) -> Result<u128, &ReadError> {
        match self {
            Self::Held(source) => Ok(source.digest),
            Self::Evicted(digest) => Ok(*digest),
            Self::Unreadable(error) => Err(error),
        }
    }
}

impl Texts {
    /// One that knows no file, and parses none again that has the same bytes as one of these.
    pub fn sharing(&self) -> Self {
        Self { by_digest: self.by_digest.clone(), ..Self::default() }
    }

    pub fn decode(&self, bytes: Vec<u8>) -> Read {
        let digest = xxhash_rust::xxh3::xxh3_128(&bytes);
        if let Some(source) = self.shared(digest) {
            return Ok(source);
        }
        self.held_bytes.fetch_add(bytes.len(), Ordering::Relaxed);
        let (text, encoding) = encoding::decode(bytes);
        let mut source = Source::checked(text, encoding)?;
        source.digest = digest;
        let mut shared = self.by_digest.entry(digest).or_default();
        let source = shared.upgrade().unwrap_or_else(|| Arc::new(source));
        *shared = Arc::downgrade(&source);
        Ok(source)
    }

    fn shared(&self, digest: u128) -> Option<Arc<Source>> {
        self.by_digest.get(&digest)?.upgrade()
    }

    /// `None` if the file has to be read.
    pub fn known(&self, path: &Utf8Path) -> Option<Read> {
        match &self.by_path.get(&*ProjectPath::key(path))?.text {
            Text::Held(source) => Some(Ok(Arc::clone(source))),
            Text::Evicted(digest) => self.shared(*digest).map(Ok),
            Text::Unreadable(error) => Some(Err(ReadError::clone(error))),
        }
    }

    pub fn digest(&self, path: &Utf8Path) -> Option<u128> {
        self.by_path.get(&*ProjectPath::key(path))?.text.identity().ok()
    }

    pub fn has(&self, path: &Utf8Path) -> bool {
        self.by_path.contains_key(&*ProjectPath::key(path))
    }

    pub fn paths(&self) -> impl Iterator<Item = Utf8PathBuf> {
        self.by_path.iter().map(|it| it.key().to_path_buf())
    }

    /// Notes a reading. If another thread was first, it gives that one's.
    pub fn add(&self, path: &Utf8Path, read: Read) -> Read {
        self.held.lock().unwrap_or_else(PoisonError::into_inner).push(ProjectPath::of(path));
        let first = || Entry { text: Text::of(read.clone()), is_mixed: false };
        let mut entry = self.by_path.entry(ProjectPath::of(path)).or_insert_with(first);
        match &entry.text {
            Text::Held(source) => Ok(Arc::clone(source)),
            Text::Unreadable(error) => Err(ReadError::clone(error)),
            Text::Evicted(_) => {
                let text = Text::of(read.clone());
                entry.is_mixed |= text.identity() != entry.text.identity();
                entry.text = text;
                read
            }
        }
    }

    /// Notes a later reading, and tells whether the file has changed.
    pub fn replace(&mut self, path: &Utf8Path, read: Read) -> bool {
        let new = Entry { text: Text::of(read), is_mixed: false };
        let Some(mut old) = self.by_path.get_mut(&*ProjectPath::key(path)) else { return false };
        if !old.is_mixed && old.text.identity() == new.text.identity() {
            return false;
        }
        if matches!(std::mem::replace(&mut *old, new).text, Text::Evicted(_) | Text::Unreadable(_))
        {
            self.held.get_mut().unwrap_or_else(PoisonError::into_inner).push(ProjectPath::of(path));
        }
        true
    }

    pub fn is_heavy(&self) -> bool {
        self.held_bytes.load(Ordering::Relaxed) > HEAVY_BYTES
    }

    pub fn evict(&mut self) {
        for path in std::mem::take(self.held.get_mut().unwrap_or_else(PoisonError::into_inner)) {
            if let Some(mut entry) = self.by_path.get_mut(&path)
                && let Text::Held(source) = &entry.text
            {
                entry.text = Text::Evicted(source.digest);
            }
        }
        *self.held_bytes.get_mut() = 0;
        self.by_digest.retain(|_, source| source.strong_count() > 0);
    }

    /// Drops the notes of texts that were replaced, once they are many.
    pub fn tidy(&mut self) {
        if self.by_digest.len() > 2 * self.by_path.len() {
            self.by_digest.retain(|_, source| source.strong_count() > 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::Arc;

    use crate::testing::Fixture;

    #[test]
    fn an_evicted_text_is_freed_and_a_change_to_it_is_still_seen() {
        let project = Fixture::new("=== .bmad-core/tasks/a.md\nOne.\n");
        let path = project.root.join(".bmad-core/tasks/a.md");
        let mut snapshot = crate::dialects::snapshot().live(|_| ());
        let first = Arc::downgrade(&snapshot.document(&path).unwrap().source);
        let saved = fs::read_to_string(&path).unwrap();
        snapshot.evict();
        assert!(first.upgrade().is_none());

        // It changes, is read again, and changes back before the snapshot hears of either.
        fs::write(&path, "Two.").unwrap();
        assert_eq!(snapshot.document(&path).unwrap().text(), "Two.");
        fs::write(&path, &saved).unwrap();
        snapshot.refresh_file(&path);
        assert_eq!(snapshot.document(&path).unwrap().text(), saved);
    }
}
