//! Reading folders and files.

use std::collections::BTreeMap;
use std::io::Read;
use std::{fmt, fs};

use camino::{Utf8Path, Utf8PathBuf};
use unicode_normalization::UnicodeNormalization;

use super::paths::real_path;

/// Forty times the largest document seen in a real project.
pub const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A symbolic link to a folder.
    LinkedFolder,
    /// A pipe, a socket or a device.
    Special,
}

impl EntryKind {
    pub fn is_folder(self) -> bool {
        matches!(self, Self::Folder | Self::LinkedFolder)
    }
}

/// A folder's entries. Names match exactly, even on a case-blind disk, so that a
/// reference that would fail on Linux fails everywhere.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub(super) entries: BTreeMap<Box<str>, EntryKind>,
    /// The real path of each entry that is a symbolic link.
    pub(super) links: BTreeMap<Box<str>, Utf8PathBuf>,
    /// The folder was asked for in the wrong letter case, so it counts as missing.
    pub(super) has_wrong_case: bool,
    pub error: Option<ReadError>,
}

impl Listing {
    pub(super) fn read(folder: &Utf8Path) -> Self {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) => return Self { error: Some(error.into()), ..Self::default() },
        };
        let mut links = BTreeMap::new();
        let entries = entries.flatten().filter_map(|entry| {
            let name: Box<str> = entry.file_name().into_string().ok()?.into();
            let mut file_type = entry.file_type().ok()?;
            let is_link = file_type.is_symlink();
            if is_link {
                file_type = fs::metadata(entry.path()).ok()?.file_type();
                links.extend(real_path(&folder.join(&*name)).map(|real| (name.clone(), real)));
            }
            let kind = match (file_type.is_dir(), is_link) {
                (true, true) => EntryKind::LinkedFolder,
                (true, false) => EntryKind::Folder,
                _ if file_type.is_file() => EntryKind::File,
                _ => EntryKind::Special,
            };
            Some((name, kind))
        });
        Self { entries: entries.collect(), links, ..Self::default() }
    }

    pub(super) fn in_wrong_case() -> Self {
        Self { has_wrong_case: true, error: Some(ReadError::NotFound), ..Self::default() }
    }

    /// The entry that differs from `name` at most in how its accents are stored.
    pub(super) fn composed_alike(&self, name: &str) -> Option<&str> {
        self.iter().map(|(it, _)| it).find(|it| !it.is_ascii() && it.nfc().eq(name.nfc()))
    }

    /// The entry that a case-blind disk would open for `name`.
    pub(super) fn folded_alike(&self, name: &str) -> Option<&str> {
        let folded = |name: &str| name.to_lowercase().nfc().collect::<String>();
        let wanted = folded(name);
        self.iter().map(|(it, _)| it).find(|it| folded(it) == wanted)
    }

    /// By name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, EntryKind)> {
        self.entries.iter().map(|(name, &kind)| (&**name, kind))
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|&(_, kind)| kind == EntryKind::File).map(|(name, _)| name)
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.iter().filter(|(_, kind)| kind.is_folder()).map(|(name, _)| name)
    }
}

/// `known_regular` saves a system call. Without the check, opening a pipe would block.
pub(super) fn read_file(path: &Utf8Path, known_regular: bool) -> Result<Vec<u8>, ReadError> {
    if !known_regular && !fs::metadata(path)?.is_file() {
        return Err(ReadError::NotAFile);
    }
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES as u64 {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    NotFound,
    NotAFile,
    TooLarge,
    /// Binary, or in an encoding of which not even the ASCII can be read.
    NotText,
    LinkedOut,
    Io(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotFound => write!(out, "there is no such file"),
            Self::NotAFile => write!(out, "it is not a regular file"),
            Self::TooLarge => {
                write!(out, "it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
            }
            Self::NotText => write!(
                out,
                "it is not UTF-8, and may be UTF-16 with no byte-order mark; save it as UTF-8"
            ),
            Self::LinkedOut => write!(
                out,
                "a link leads outside the project; to allow that, name its target in `roots` in callsheet.toml"
            ),
            Self::Io(cause) => write!(out, "{cause}"),
        }
    }
}

impl std::error::Error for ReadError {}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory => Self::NotFound,
            _ => Self::Io(error.to_string()),
        }
    }
}
