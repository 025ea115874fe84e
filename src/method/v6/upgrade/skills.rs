//! The skills in the tools' folders. The installer deletes each one whole, and keeps no copy.

use std::collections::BTreeSet;

use super::Install;
use crate::method::survey::{Fate, Item, Release, RiskKind, Survey, files};
use crate::project::{EntryKind, paths};

pub fn survey(install: &Install, release: Option<&Release>, survey: &mut Survey) {
    let (snapshot, skills, shelves) = (install.snapshot, install.skills(), install.shelves());
    if shelves.is_empty() && !skills.is_empty() {
        let note = "cannot tell whether skills were edited, since no tool's folder here holds them";
        survey.notes.push(note.to_owned());
    }
    for shelf in &shelves {
        for (id, listed_under) in &skills {
            let folder = shelf.join(id);
            if snapshot.entry(&folder) == Some(EntryKind::LinkedFolder) {
                continue;
            }
            let mut own: BTreeSet<_> = files::below(snapshot, &folder).into_iter().collect();
            for (listed, hash) in install.manifest.files() {
                let below = listed.strip_prefix(listed_under).and_then(|it| it.strip_prefix('/'));
                let Some(below) = below.filter(|it| is_copied(it)) else { continue };
                let path = paths::join(&folder, below);
                if !own.remove(&path) {
                    survey.items.extend(files::deleted(snapshot, &install.project, &path, release));
                } else if !files::is_intact(snapshot, &path, hash) {
                    let message = "Edited files of stock skills. The installer replaces them, with no backup.";
                    let upstream = release.and_then(|it| it.upstream(&path, hash));
                    survey.items.push(Item {
                        upstream,
                        ..Item::new(RiskKind::Edited, Fate::Lost, &path, message)
                    });
                }
            }
            let message =
                "Your own files inside stock skills. The installer deletes them, with no backup.";
            survey
                .items
                .extend(own.iter().map(|it| Item::new(RiskKind::Own, Fate::Lost, it, message)));
        }
        let Some(release) = release else { continue };
        for id in snapshot.listing(shelf).folders().filter(|id| !skills.contains_key(id)) {
            let folder = shelf.join(id);
            // Until 6.2 the installer also wrote skills that no manifest lists.
            let is_generated = install.clears_tool_folders() && id.starts_with("bmad");
            if release.removed.contains(&folder) && !is_generated {
                let message = "The release has, or once had, a skill of this name. The installer deletes this one, with no backup.";
                survey.items.push(Item::new(RiskKind::Own, Fate::Lost, &folder, message));
            }
        }
    }
}

/// The installer lists a skill's hidden files and caches, but does not copy them.
fn is_copied(below: &str) -> bool {
    !below.split('/').any(|it| it == "__pycache__" || it.starts_with('.') && it != ".gitkeep")
}
