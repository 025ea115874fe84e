//! File operations that are undone unless they are committed. A file only ever changes by
//! an atomic rename, so a kill leaves each one whole, in its old state or its new one.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use camino::Utf8Path;
use tempfile::{Builder, TempPath};

pub struct Staged {
    temporary: TempPath,
    target: PathBuf,
}

enum Undo {
    RemoveFolder(PathBuf),
    RemoveFile(PathBuf),
    Restore { backup: TempPath, path: PathBuf },
    Rename { from: PathBuf, to: PathBuf },
}

#[derive(Default)]
pub struct Transaction {
    undo: Vec<Undo>,
}

fn temporary_names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".callsheet-").suffix(".tmp");
    builder
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

impl Transaction {
    /// Writes the bytes beside `path`, or beside the file that it links to.
    pub fn stage(&mut self, path: &Utf8Path, bytes: &[u8]) -> Result<Staged> {
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let mut write = || -> io::Result<TempPath> {
            self.make_folders(folder_of(&target))?;
            let create = |path: &Path| fs::File::create_new(path);
            let mut file = temporary_names().make_in(folder_of(&target), create)?;
            file.as_file_mut().write_all(bytes)?;
            if let Ok(replaced) = target.metadata() {
                file.as_file().set_permissions(replaced.permissions())?;
                // Otherwise a power cut could leave an empty file in place of the old one.
                file.as_file().sync_data()?;
            }
            Ok(file.into_temp_path())
        };
        let temporary = write().with_context(|| format!("cannot write {path}"))?;
        Ok(Staged { temporary, target })
    }

    pub fn put(&mut self, Staged { temporary, target }: Staged, overwrite: bool) -> Result<()> {
        let failure = format!("cannot write {}", target.display());
        if overwrite && target.exists() {
            let backup = back_up(&target).context(failure.clone())?;
            temporary.persist(&target).context(failure)?;
            self.undo.push(Undo::Restore { backup, path: target });
        } else {
            temporary.persist_noclobber(&target).context(failure)?;
            self.undo.push(Undo::RemoveFile(target));
        }
        Ok(())
    }

    pub fn delete(&mut self, path: &Utf8Path) -> Result<()> {
        let backup =
            back_up(path.as_ref()).and_then(|backup| fs::remove_file(path).map(|()| backup));
        let backup = backup.with_context(|| format!("cannot delete {path}"))?;
        self.undo.push(Undo::Restore { backup, path: path.into() });
        Ok(())
    }

    pub fn rename(&mut self, from: &Utf8Path, to: &Utf8Path) -> Result<()> {
        let renamed = self.make_folders(folder_of(to.as_ref())).and_then(|()| fs::rename(from, to));
        renamed.with_context(|| format!("cannot move {from} to {to}"))?;
        self.undo.push(Undo::Rename { from: to.into(), to: from.into() });
        Ok(())
    }

    pub fn commit(mut self) {
        let mut renames = Vec::new();
        while let Some(step) = self.undo.pop() {
            match step {
                Undo::Rename { from: now, to: before } => renames.push((before, now)),
                // A backup has travelled with any folder that was moved after it was made.
                Undo::Restore { backup, .. } => {
                    let moved = renames.iter().find_map(|(before, now)| {
                        Some(now.join(backup.strip_prefix(before).ok()?))
                    });
                    if let Some(moved) = moved {
                        let _ = fs::remove_file(moved);
                    }
                }
                Undo::RemoveFolder(_) | Undo::RemoveFile(_) => {}
            }
        }
    }

    fn make_folders(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = folder.ancestors().take_while(|it| !it.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            self.undo.push(Undo::RemoveFolder(folder.to_owned()));
        }
        Ok(())
    }
}

/// A hard link needs no space, which matters on a full disk.
fn back_up(path: &Path) -> io::Result<TempPath> {
    let link = |backup: &Path| match fs::hard_link(path, backup) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            fs::copy(path, backup).map(drop)
        }
        linked => linked,
    };
    Ok(temporary_names().make_in(folder_of(path), link)?.into_temp_path())
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // The failure that led here is the one to report, so each step is only attempted.
        while let Some(step) = self.undo.pop() {
            let _ = match step {
                Undo::RemoveFolder(folder) => fs::remove_dir(folder),
                Undo::RemoveFile(path) => fs::remove_file(path),
                Undo::Rename { from, to } => fs::rename(from, to),
                Undo::Restore { backup, path } => backup
                    .keep()
                    .map_err(io::Error::from)
                    .and_then(|backup| fs::rename(backup, path)),
            };
        }
    }
}
