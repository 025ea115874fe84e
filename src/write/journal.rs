//! The record of a write in progress, from which another process can finish or undo it.
//!
//! It is one line of JSON, then one `+` when all new bytes are on disk and one for each step done.

use std::fs::{self, File};
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::ensure_inside;
use super::step::{Spares, Step};
use crate::project::paths;

pub const FILE_NAME: &str = ".callsheet-journal";
const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// Sets this write's spare files apart from any other's.
    id: u64,
    /// What the write was to report.
    pub message: String,
    /// The folders that it makes, the outer ones first.
    pub folders: Vec<Utf8PathBuf>,
    pub steps: Vec<Step>,
}

impl Record {
    pub fn new(message: &str, folders: Vec<Utf8PathBuf>, steps: Vec<Step>) -> Self {
        let id = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) >> 32;
        Self { version: VERSION, id, message: message.to_owned(), folders, steps }
    }

    pub fn spares(&self, index: usize) -> Spares {
        let name = |age| format!(".callsheet-{:x}-{index}-{age}.tmp", self.id);
        let [new, old] =
            ["new", "old"].map(|age| self.steps[index].path().with_file_name(name(age)));
        Spares { new, old }
    }

    fn with_paths(mut self, change: impl Fn(&Utf8Path) -> Utf8PathBuf) -> Self {
        for path in self.steps.iter_mut().flat_map(Step::paths_mut).chain(&mut self.folders) {
            *path = change(path);
        }
        self
    }

    /// A journal may have come with a clone, so it may touch nothing outside its folder.
    fn ensure_confined(&self, home: &Utf8Path) -> Result<()> {
        let files = self.steps.iter().flat_map(|step| [step.path(), step.destination()]);
        for path in files.chain(self.folders.iter().map(|it| &**it)) {
            // A link is moved or deleted itself, wherever it leads.
            let entry = if path.is_symlink() { path.parent().unwrap_or(path) } else { path };
            ensure_inside(home, entry)?;
        }
        Ok(())
    }
}

pub struct Journal {
    pub record: Record,
    /// How many steps are done; `None` while the new bytes are being written.
    pub done: Option<usize>,
    path: Utf8PathBuf,
    file: File,
    marks_start: usize,
}

impl Journal {
    pub fn create(home: &Utf8Path, record: Record) -> io::Result<Self> {
        // Paths start at the journal, so that the project may move.
        let stored = record.clone().with_paths(|path| paths::relative(path, home).into());
        let line = serde_json::to_string(&stored)? + "\n";
        let path = home.join(FILE_NAME);
        let mut file = File::create_new(&path)?;
        file.write_all(line.as_bytes()).inspect_err(|_| _ = fs::remove_file(&path))?;
        Ok(Self { record, done: None, path, file, marks_start: line.len() })
    }

    /// `None` if there is none, or if its writer was killed before it had changed anything.
    pub fn open(home: &Utf8Path) -> Result<Option<Self>> {
        let path = home.join(FILE_NAME);
        let Ok(metadata) = path.symlink_metadata() else { return Ok(None) };
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(is_trusted(&metadata, home), "it is another user's");
        let bytes = fs::read(&path)?;
        let Some(end) = memchr::memchr(b'\n', &bytes) else {
            return Ok(fs::remove_file(&path).map(|()| None)?);
        };
        let json: serde_json::Value =
            serde_json::from_slice(&bytes[..end]).context("it is damaged")?;
        ensure!(json["version"] == VERSION, "another version of Callsheet wrote it; run that one");
        let record: Record = serde_json::from_value(json).context("it is damaged")?;
        let record = record.with_paths(|path| paths::join(home, path));
        record.ensure_confined(home)?;
        let done = (bytes.len() - end - 1).checked_sub(1).map(|done| done.min(record.steps.len()));
        let file = File::options().write(true).open(&path)?;
        Ok(Some(Self { record, done, path, file, marks_start: end + 1 }))
    }

    pub fn note_done(&mut self, done: Option<usize>) -> io::Result<()> {
        let is_further = done > self.done;
        self.done = done;
        let end = (self.marks_start + done.map_or(0, |done| done + 1)) as u64;
        if is_further {
            io::Seek::seek(&mut self.file, io::SeekFrom::Start(end - 1))?;
            self.file.write_all(b"+")
        } else {
            // Going back needs no space on the disk.
            self.file.set_len(end)
        }
    }

    pub fn remove(self) {
        drop(self.file);
        _ = fs::remove_file(self.path);
    }
}

/// Anyone can leave a file in a folder such as `/tmp`.
#[cfg(unix)]
fn is_trusted(journal: &fs::Metadata, home: &Utf8Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    const STICKY: u32 = 0o1000;
    let own = || tempfile::tempfile().and_then(|file| file.metadata());
    home.metadata().is_ok_and(|it| it.mode() & STICKY == 0)
        || own().is_ok_and(|own| own.uid() == journal.uid())
}

#[cfg(not(unix))]
fn is_trusted(_: &fs::Metadata, _: &Utf8Path) -> bool {
    true
}
