//! The record of a write in progress, from which another process can finish or undo it.
//!
//! It is one line of JSON, then one `+` when all new bytes are on disk and one for each step done.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::bounds::ensure_inside;
use super::files::{self, Digest};
use super::step::{Spares, Step};
use crate::project::{checkouts, paths};

pub const FILE_NAME: &str = ".callsheet-journal";
const VERSION: u32 = 1;
/// Enough of the lines that a write adds to a file to know its text again.
const MAX_ADDED: usize = 32;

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
    /// Which file the journal was written to. No copy of it is that file.
    #[serde(default)]
    identity: Option<String>,
    /// By the digest of a file's new bytes, the digests of lines that its old ones lacked.
    #[serde(default)]
    pub added: BTreeMap<Digest, Vec<u32>>,
}

impl Record {
    /// Each step comes with the bytes that it puts.
    pub fn new(message: &str, folders: Vec<Utf8PathBuf>, steps: &[(Step, Vec<u8>)]) -> Self {
        let id = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) >> 32;
        let added = steps.iter().filter_map(|(step, bytes)| {
            let Step::Put { path, new, .. } = step else { return None };
            let old = files::line_digests(&fs::read(path).unwrap_or_default());
            let lines: Vec<_> =
                files::line_digests(bytes).difference(&old).take(MAX_ADDED).copied().collect();
            (!lines.is_empty()).then_some((*new, lines))
        });
        let (message, added) = (message.to_owned(), added.collect());
        let steps = steps.iter().map(|(step, _)| step.clone()).collect();
        Self { version: VERSION, id, message, folders, steps, identity: None, added }
    }

    /// The first line of the message.
    pub fn title(&self) -> String {
        self.message.lines().next().unwrap_or_default().replace(char::is_control, " ")
    }

    pub fn spare_pattern(&self) -> String {
        format!(".callsheet-{:x}-*.tmp", self.id)
    }

    pub fn is_spare(&self, file: &Utf8Path) -> bool {
        file.file_name().is_some_and(|name| name.starts_with(&format!(".callsheet-{:x}-", self.id)))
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

/// A journal as it lies on disk.
pub struct Stored {
    pub record: Record,
    pub done: Option<usize>,
    /// It came here through git or in a copy, so the files around it are not those that it changed.
    pub is_foreign: bool,
    path: Utf8PathBuf,
    marks_start: usize,
}

impl Stored {
    /// `None` if there is none, or if its writer was killed before it had changed anything.
    pub fn read(home: &Utf8Path) -> Result<Option<Self>> {
        let path = home.join(FILE_NAME);
        let Ok(metadata) = path.symlink_metadata() else { return Ok(None) };
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(is_trusted(&metadata, home), "it is another user's");
        let bytes = fs::read(&path)?;
        let Some(end) = memchr::memchr(b'\n', &bytes) else { return Ok(None) };
        let json: serde_json::Value =
            serde_json::from_slice(&bytes[..end]).context("it is damaged")?;
        ensure!(json["version"] == VERSION, "another version of Callsheet wrote it; run that one");
        let record: Record = serde_json::from_value(json).context("it is damaged")?;
        let record = record.with_paths(|path| paths::join(home, path));
        record.ensure_confined(home)?;
        let done = (bytes.len() - end - 1).checked_sub(1).map(|done| done.min(record.steps.len()));
        let is_foreign = match &record.identity {
            Some(written_to) => *written_to != identity(&metadata),
            None => is_in_git(home),
        };
        Ok(Some(Self { record, done, is_foreign, path, marks_start: end + 1 }))
    }
}

/// A journal that this process is writing or settling.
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
        let path = home.join(FILE_NAME);
        let mut file = File::create_new(&path)?;
        _ = file.lock();
        let mut begin = || {
            // Paths start at the journal, so that the project may move.
            let mut stored = record.clone().with_paths(|path| paths::relative(path, home).into());
            stored.identity = Some(identity(&file.metadata()?));
            let line = serde_json::to_string(&stored)? + "\n";
            file.write_all(line.as_bytes()).map(|()| line.len())
        };
        let marks_start = begin().inspect_err(|_| _ = fs::remove_file(&path))?;
        Ok(Self { record, done: None, path, file, marks_start })
    }

    pub fn resume(Stored { record, done, path, marks_start, .. }: Stored) -> io::Result<Self> {
        let file = File::options().write(true).open(&path)?;
        _ = file.lock();
        Ok(Self { record, done, path, file, marks_start })
    }

    /// Whether the journal in `home` is that of a process which is still at work.
    pub fn is_in_use(home: &Utf8Path) -> bool {
        let path = home.join(FILE_NAME);
        let is_locked =
            |file: File| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock));
        path.is_file() && File::open(path).is_ok_and(is_locked)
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
        _ = fs::remove_file(self.path);
    }
}

/// What stays the same when a file is moved with its folder, and not when it is copied or checked out.
fn identity(file: &fs::Metadata) -> String {
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(file);
    #[cfg(not(unix))]
    let inode = 0;
    let born = file.created().ok().and_then(|it| it.duration_since(std::time::UNIX_EPOCH).ok());
    format!("{inode}-{}", born.unwrap_or_default().as_nanos())
}

/// Whether git's index lists a journal. Its format 4 leaves out how a name starts.
fn is_in_git(home: &Utf8Path) -> bool {
    let index = checkouts::top(home).map(|top| checkouts::git_folder(top).join("index"));
    let bytes = index.and_then(|index| fs::read(index).ok()).unwrap_or_default();
    let name = if bytes.get(7) == Some(&4) { "journal\0" } else { FILE_NAME };
    memchr::memmem::find(&bytes, name.as_bytes()).is_some()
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
