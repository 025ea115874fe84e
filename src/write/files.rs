//! Single operations on files, and what differs in them between systems.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::paths;

/// Stands for a file's bytes.
pub type Digest = u64;

pub fn digest(bytes: &[u8]) -> Digest {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

pub fn digest_at(path: &Utf8Path) -> Option<Digest> {
    path.is_file().then(|| fs::read(path).ok()).flatten().map(|bytes| digest(&bytes))
}

/// A digest of each line that has text, whatever its ending.
pub fn line_digests(bytes: &[u8]) -> BTreeSet<u32> {
    let lines = bytes.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).map(|line| digest(line) as u32).collect()
}

/// Whether an entry has this very name. On a case-blind disk, every spelling of it exists.
pub fn is_listed(path: &Utf8Path) -> bool {
    let entries = || path.parent().and_then(|folder| fs::read_dir(folder).ok());
    exists(path) && entries().is_none_or(|all| all.flatten().any(|entry| entry.path() == path))
}

/// True of a link that leads nowhere, too.
pub fn exists(path: &Utf8Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// `path` with the links followed in as much of it as exists.
pub fn real(path: &Utf8Path) -> Option<Utf8PathBuf> {
    let existing = path.ancestors().find(|it| exists(it))?;
    Some(paths::join(&paths::real_path(existing)?, path.strip_prefix(existing).ok()?))
}

/// The real path of the nearest folder at or above `path`.
pub fn real_folder(path: &Utf8Path) -> Utf8PathBuf {
    let folder = path.ancestors().find(|it| it.is_dir());
    folder.and_then(paths::real_path).unwrap_or_else(|| path.to_owned())
}

/// A rename that only changes letter case finds its own file in the way on a case-blind disk.
pub fn is_same_file(a: &Utf8Path, b: &Utf8Path) -> bool {
    a.as_str().to_lowercase() == b.as_str().to_lowercase()
        && paths::real_path(a) == paths::real_path(b)
}

/// Writes a new file with the owner, the mode and the extended attributes of `model`.
pub fn create(path: &Utf8Path, bytes: &[u8], model: Option<&Utf8Path>) -> io::Result<File> {
    let mut file = File::create_new(path)?;
    #[cfg(unix)]
    if let Some(model_path) = model
        && let Ok(model) = model_path.metadata()
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        // Only root may give a file away, but a member of its group may keep that.
        _ = fchown(&file, Some(model.uid()), Some(model.gid()))
            .or_else(|_| fchown(&file, None, Some(model.gid())));
        // They hold access lists and Finder's tags. Some are the system's alone to set.
        for name in xattr::list_deref(model_path).into_iter().flatten() {
            if let Ok(Some(value)) = xattr::get_deref(model_path, &name) {
                _ = xattr::FileExt::set_xattr(&file, &name, &value);
            }
        }
        file.set_permissions(PermissionsExt::from_mode(model.mode() | 0o200))?;
    }
    #[cfg(not(unix))]
    let _ = model;
    file.write_all(bytes)?;
    Ok(file)
}

/// A hard link needs no space, which matters on a full disk.
pub fn back_up(path: &Utf8Path, backup: &Utf8Path) -> io::Result<()> {
    _ = fs::remove_file(backup);
    fs::hard_link(path, backup).or_else(|_| fs::copy(path, backup).map(drop))
}

pub fn rename(from: &Utf8Path, to: &Utf8Path) -> io::Result<()> {
    patiently(cfg!(windows), || fs::rename(from, to))
}

/// Windows refuses while a virus scanner or an indexer has the file open, which is seldom long.
fn patiently(is_windows: bool, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    for pause in [10, 30, 100, 300, 600].map(Duration::from_millis) {
        match attempt() {
            Err(error)
                if is_windows
                    && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) =>
            {
                std::thread::sleep(pause);
            }
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_windows_waits_for_a_file_that_is_in_use() {
        for is_windows in [true, false] {
            let mut outcomes = [Err(io::Error::from_raw_os_error(32)), Ok(())].into_iter();
            assert_eq!(patiently(is_windows, || outcomes.next().unwrap()).is_ok(), is_windows);
        }
    }
}
