//! What the hook remembers between events, each of which is a new process. A conversation has one
//! file in the system's temporary folder.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::bulk::Bulk;
use super::turn::Turn;

const PREFIX: &str = "callsheet-turn-";
/// It is part of the file's name, so another version's file is never read.
const VERSION: u32 = 5;
/// Longer than a turn that waits for the user over a weekend.
const KEPT_FOR: Duration = Duration::from_hours(4 * 24);
/// How far apart two configurations may run the hook for one event.
const REPEAT_WINDOW: Duration = Duration::from_secs(20);

#[derive(Default, Serialize, Deserialize)]
pub struct Notes {
    pub turn: Turn,
    /// The digest of each event that was answered lately, and when.
    answered: Vec<(u64, SystemTime)>,
    /// It is locked, so hooks that run at once take turns.
    #[serde(skip)]
    file: Option<File>,
}

impl Notes {
    /// They are empty for a new conversation, and where no file can be kept.
    pub fn open(conversation: &str) -> Self {
        let name = format!("{PREFIX}{VERSION}-{:032x}.json", xxh3_128(conversation.as_bytes()));
        let notes = Self::read(&std::env::temp_dir(), &name);
        notes
            .inspect_err(|error| tracing::warn!("cannot keep notes: {error:#}"))
            .unwrap_or_default()
    }

    fn read(folder: &Path, name: &str) -> Result<Self> {
        let path = folder.join(name);
        if !path.exists() {
            remove_old(folder);
            // Only its owner can read a temporary file. Another hook may have been first.
            _ = tempfile::NamedTempFile::new_in(folder)?.persist_noclobber(&path);
        }
        let file = File::options().read(true).write(true).open(path)?;
        // Some file systems have no locks, and a repeated answer is better than none.
        _ = file.lock();
        let stored = || -> Result<Self> {
            let (surveys, mut bytes) = (Bulk::skip(&file)?, Vec::new());
            (&file).read_to_end(&mut bytes)?;
            let mut notes: Self = serde_json::from_slice(&bytes)?;
            notes.turn.surveys = surveys;
            Ok(notes)
        };
        let notes = stored().unwrap_or_default();
        Ok(Self { file: Some(file), ..notes })
    }

    /// Notes that `event` is being answered, and tells whether it just was.
    pub fn is_repeat(&mut self, event: &str) -> bool {
        let digest = xxh3_64(event.as_bytes());
        self.answered.retain(|(_, time)| time.elapsed().is_ok_and(|age| age < REPEAT_WINDOW));
        let is_repeat = self.answered.iter().any(|(known, _)| *known == digest);
        self.answered.extend((!is_repeat).then(|| (digest, SystemTime::now())));
        is_repeat
    }

    /// Tells whether the next event will find them.
    pub fn save(self) -> bool {
        let write = |mut file: &File| -> Result<()> {
            let bytes = serde_json::to_vec(&self)?;
            self.turn.surveys.write(file)?;
            Ok(file.write_all(&bytes)?)
        };
        let warn = |error: &anyhow::Error| tracing::warn!("cannot keep notes: {error:#}");
        self.file.as_ref().is_some_and(|file| write(file).inspect_err(warn).is_ok())
    }
}

/// No event says that a conversation has ended for good.
fn remove_old(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        let is_ours = |name: &str| name.starts_with(PREFIX) && name.ends_with(".json");
        if entry.file_name().to_str().is_some_and(is_ours) && age() > Some(KEPT_FOR) {
            _ = fs::remove_file(entry.path());
        }
    }
}
