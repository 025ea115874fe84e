//! What every installer's survey asks about files.

use camino::{Utf8Path, Utf8PathBuf};

use super::{Fate, Item, Release, RiskKind};
use crate::project::{EntryKind, Snapshot, absence, stock, walk};

/// The files below `folder`, in any format, but for those that a system or a tool scatters.
pub fn below(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    let mut files = Vec::new();
    for (name, kind) in snapshot.listing(folder).iter() {
        match kind {
            _ if [".DS_Store", "Thumbs.db", "desktop.ini", ".pytest_cache"].contains(&name) => {}
            EntryKind::File => files.push(folder.join(name)),
            EntryKind::Folder if !walk::SKIPPED.contains(&name) => {
                files.extend(below(snapshot, &folder.join(name)));
            }
            _ => {}
        }
    }
    files
}

/// Empty for a file that cannot be read.
pub fn text(snapshot: &Snapshot, path: &Utf8Path) -> String {
    snapshot.saved_source(path).map(|it| it.text.clone()).unwrap_or_default()
}

/// Installers hash bytes, which for an image or a file with a BOM are not its text.
pub fn is_intact(snapshot: &Snapshot, path: &Utf8Path, hash: &str) -> bool {
    snapshot.saved_source(path).is_ok_and(|it| stock::has_hash(&it.text, hash))
        || std::fs::read(path).is_ok_and(|bytes| stock::sha256(&bytes).starts_with(hash))
}

/// Whether an installer wrote it as a copy of an edited file: `.bak`, `.bak1` and so on.
pub fn is_backup(path: &Utf8Path) -> bool {
    let number = path.extension().and_then(|it| it.strip_prefix("bak"));
    number.is_some_and(|it| it.bytes().all(|digit| digit.is_ascii_digit()))
}

pub fn backup(path: &Utf8Path) -> Item {
    let message = "Backups from an earlier upgrade. Nothing reads them.";
    Item::new(RiskKind::Leftover, Fate::Kept, path, message)
}

/// A missing stock file, or the whole folder that is missing with it.
pub fn deleted(
    snapshot: &Snapshot,
    project: &Utf8Path,
    path: &Utf8Path,
    release: Option<&Release>,
) -> Option<Item> {
    let gone = absence::outermost(snapshot, path)?;
    let comes_back = release.is_none_or(|it| !it.deletes(path));
    let message = "Stock files that were deleted. The installer puts them back.";
    (comes_back && !absence::is_left_out_by_git(snapshot, project, path))
        .then(|| Item::new(RiskKind::Deleted, Fate::Restored, gone, message))
}

/// The version in a release's `package.json`.
pub fn package_version(snapshot: &Snapshot, top: &Utf8Path) -> Option<String> {
    let package: serde_json::Value =
        serde_json::from_str(&text(snapshot, &top.join("package.json"))).ok()?;
    package["version"].as_str().map(str::to_owned)
}

pub fn left_dead(path: &Utf8Path) -> Item {
    let message = "Files that serve what the release deletes. The installer leaves them, dead.";
    Item::new(RiskKind::Leftover, Fate::Outdated, path, message)
}
