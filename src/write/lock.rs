//! Writers take turns by the operating system's lock, which ends with the process that holds it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::files;

const PATIENCE: Duration = Duration::from_secs(60);

/// What `flock DIR callsheet …` handed down. It is read before our first lock. Only Linux tells.
static LOCKED_BY_CALLER: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let descriptors = fs::read_dir("/proc/self/fdinfo").into_iter().flatten().flatten();
    let locked = descriptors
        .filter(|entry| fs::read_to_string(entry.path()).is_ok_and(|info| info.contains("FLOCK")));
    let open = PathBuf::from("/proc/self/fd");
    locked.filter_map(|entry| fs::read_link(open.join(entry.file_name())).ok()).collect()
});

/// The sole right to write in some folders and all below them.
pub struct Lock {
    trees: BTreeSet<Utf8PathBuf>,
    _held: Vec<File>,
}

impl Lock {
    pub fn take<'a>(folders: impl IntoIterator<Item = &'a Utf8Path>) -> Result<Self> {
        let trees: BTreeSet<_> = folders.into_iter().map(files::real_folder).collect();
        let (wanted, (sender, receiver)) = (trees.clone(), mpsc::channel());
        // The system's wait has no time limit, and the holder may have been suspended.
        std::thread::spawn(move || {
            _ = sender.send(lock_folders(&wanted).or_else(|_| lock_one_file()));
        });
        let held = receiver
            .recv_timeout(PATIENCE)
            .ok()
            .context("another program has held the project's lock for a minute: a Callsheet that is suspended, or a `flock` on its folder")?;
        Ok(Self { trees, _held: held.context("cannot keep other writers out")? })
    }

    pub fn covers(&self, folder: &Utf8Path) -> bool {
        let real = files::real_folder(folder);
        self.trees.iter().any(|tree| real.starts_with(tree))
    }
}

/// The folders themselves are locked, which holds between users and containers and leaves no file.
/// Those above are shared, so a writer in a whole monorepo excludes one in any of its projects.
fn lock_folders(trees: &BTreeSet<Utf8PathBuf>) -> io::Result<Vec<File>> {
    // Everyone locks in this order, so no two wait for each other.
    let folders: BTreeSet<_> = trees.iter().flat_map(|tree| tree.ancestors()).collect();
    // Waiting for our own caller would never end, and its lock keeps all strangers out.
    if LOCKED_BY_CALLER.iter().any(|locked| folders.iter().any(|folder| folder == locked)) {
        return Err(io::ErrorKind::Deadlock.into());
    }
    let mut held = Vec::new();
    for folder in folders {
        if trees.contains(folder) {
            let opened = File::open(folder)?;
            opened.lock()?;
            held.push(opened);
        } else {
            // Nobody writes in a folder that they may not open.
            held.extend(File::open(folder).ok().filter(|opened| opened.lock_shared().is_ok()));
        }
    }
    Ok(held)
}

/// Windows and some network disks cannot lock a folder. There, all of a user's writers take turns.
fn lock_one_file() -> io::Result<Vec<File>> {
    let path = std::env::temp_dir().join("callsheet-writers.lock");
    let file = File::options().create(true).truncate(false).write(true).open(path)?;
    file.lock()?;
    Ok(vec![file])
}
