//! What a snapshot has read, so that a later process can tell that none of it has changed without
//! reading it again.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::Snapshot;
use crate::syntax::Format;

/// The coarsest clock of a disk in use, FAT's. A younger file may change and keep its times.
const TICK: Duration = Duration::from_secs(2);

/// What a snapshot was asked of its folders.
pub struct Questions {
    began: SystemTime,
    /// The last part of each path that was looked for.
    names: DashSet<Box<str>, FxBuildHasher>,
    listed: DashSet<Box<str>, FxBuildHasher>,
}

#[derive(Serialize, Deserialize)]
pub struct Footprint {
    names: BTreeSet<Box<str>>,
    marks: Vec<Mark>,
}

/// A path, what was read of it, the digest of that, and the stamp that vouches for the digest.
#[derive(Serialize, Deserialize)]
struct Mark(Utf8PathBuf, Reading, u64, Option<u64>);

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Reading {
    Text,
    /// A folder's entries of the names that were looked for.
    Names,
    /// Those, and all its folders and documents. A new source file changes nothing.
    List,
}

impl Questions {
    pub(super) fn note_entry(&self, path: &Utf8Path) {
        note(&self.names, path.file_name().unwrap_or_default());
    }

    pub(super) fn note_listing(&self, folder: &Utf8Path) {
        note(&self.listed, folder.as_str());
    }
}

fn note(all: &DashSet<Box<str>, FxBuildHasher>, text: &str) {
    if !all.contains(text) {
        all.insert(text.into());
    }
}

impl Snapshot {
    /// A fresh snapshot that can give its `footprint`.
    pub fn leaving_footprint(&self) -> Self {
        let (names, listed) = Default::default();
        let questions = Some(Questions { began: SystemTime::now(), names, listed });
        Self { questions, ..self.reloaded() }
    }

    /// Of all that it has read so far.
    pub fn footprint(&self) -> Option<Footprint> {
        let Questions { began, names, listed } = self.questions.as_ref()?;
        let names = names.iter().map(|name| name.clone()).collect();
        let folders = self.listings.iter().map(|folder| {
            let is_listed = listed.contains(folder.key().as_str());
            (folder.key().to_path_buf(), if is_listed { Reading::List } else { Reading::Names })
        });
        let read: Vec<_> =
            folders.chain(self.texts.paths().map(|it| (it, Reading::Text))).collect();
        let mark = |(path, reading): (Utf8PathBuf, Reading)| {
            let (digest, stamp) = (self.digest(&path, reading, &names), stamp(&path, *began));
            Mark(path, reading, digest, stamp)
        };
        Some(Footprint { marks: read.into_par_iter().map(mark).collect(), names })
    }

    fn digest(&self, path: &Utf8Path, reading: Reading, names: &BTreeSet<Box<str>>) -> u64 {
        if reading == Reading::Text {
            return self.saved_source(path).map_or(0, |source| source.digest as u64);
        }
        self.with_listing(path, |listing| {
            let mut hasher = Xxh3::new();
            listing.error.is_some().hash(&mut hasher);
            for (name, kind) in listing.iter() {
                let is_walked = kind.is_folder() || Format::of(name).is_some();
                if reading == Reading::List && is_walked || names.contains(name) {
                    (name, kind as u8, listing.links.get(name)).hash(&mut hasher);
                }
            }
            hasher.finish()
        })
    }
}

impl Footprint {
    /// Whether `now` would read the same. What was only touched gets a new stamp.
    pub fn holds(&mut self, now: &Snapshot) -> bool {
        let Some(Questions { began, .. }) = now.questions else { return false };
        self.marks.par_iter_mut().all(|Mark(path, reading, digest, known)| {
            let stamp = stamp(path, began);
            let holds = stamp.is_some() && stamp == *known
                || now.digest(path, *reading, &self.names) == *digest;
            *known = stamp.filter(|_| holds);
            holds
        })
    }
}

/// It changes whenever the file or folder does. `None` if that was too close to `began` to be sure.
fn stamp(path: &Utf8Path, began: SystemTime) -> Option<u64> {
    let Ok(metadata) = path.metadata() else { return Some(0) };
    let (mut hasher, modified) = (Xxh3::new(), metadata.modified().ok()?);
    (modified, metadata.len()).hash(&mut hasher);
    // A program can set the time of modification back, but not this one.
    #[cfg(unix)]
    let modified = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
        SystemTime::UNIX_EPOCH
            .checked_add(Duration::from_secs(metadata.ctime().try_into().ok()?))?
    };
    (modified < began - TICK).then(|| hasher.finish())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn it_holds_until_something_that_was_read_changes() {
        type Change = fn(&Utf8Path) -> std::io::Result<()>;
        let changes: [(Change, bool); 9] = [
            (|_| Ok(()), true),
            (|root| fs::write(root.join("src/new.js"), ""), true),
            (|root| fs::write(root.join("src/cited.js"), "edited"), true),
            (|root| fs::remove_file(root.join("src/other.js")), true),
            (|root| fs::write(root.join("docs/a.md"), "Two.\n"), false),
            (|root| fs::write(root.join("docs/b.md"), ""), false),
            (|root| fs::create_dir(root.join("docs/inner")), false),
            (|root| fs::remove_file(root.join("src/cited.js")), false),
            (|root| fs::write(root.join("src/awaited.js"), ""), false),
        ];
        // With the clock put forward, the files are old enough for their stamps to count.
        for lead in [Duration::ZERO, TICK * 5] {
            for (index, (change, holds)) in changes.into_iter().enumerate() {
                let project = Fixture::new(
                    "=== docs/a.md\nOne, as it was.\n=== src/cited.js\n=== src/other.js\n",
                );
                let fresh = || {
                    let mut snapshot = project.snapshot.leaving_footprint();
                    snapshot.questions.as_mut().unwrap().began += lead;
                    snapshot
                };
                let (then, root) = (fresh(), &project.root);
                then.files_under(root).paths.iter().for_each(|path| _ = then.source(path));
                then.is_file(&root.join("src/cited.js"));
                then.is_file(&root.join("src/awaited.js"));
                let mut footprint = then.footprint().unwrap();
                // The disk's clock moves in steps.
                std::thread::sleep(Duration::from_millis(20));
                change(root).unwrap();
                assert_eq!(footprint.holds(&fresh()), holds, "change {index}, {lead:?}");
            }
        }
    }
}
