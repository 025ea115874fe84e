//! What a migration leaves behind: its backups, its archives, and the tracker, epics and
//! stories that tickets have replaced.

use camino::{Utf8Path, Utf8PathBuf};

use super::{Container, output_folder};
use crate::project::{Homes, Query, Snapshot, paths};

/// Whether all files in a folder are left over.
struct IsLeftover;

/// Whether a migration has turned a project's epics into tickets.
struct IsMigrated;

pub fn holds(snapshot: &Snapshot, folder: &Utf8Path, name: &str) -> bool {
    let was_replaced = || {
        let project = snapshot.project_of(folder)?;
        let output = output_folder(snapshot, &project);
        let planning = snapshot.get::<Homes>(&project).planning.clone();
        let planning = planning.unwrap_or_else(|| output.join("planning-artifacts"));
        Some((folder == planning || folder == output) && snapshot.get::<IsMigrated>(&project))
    };
    let is_replaceable = name.starts_with("epics") || name.starts_with("sprint-status");
    snapshot.get::<IsLeftover>(folder) || is_replaceable && was_replaced() == Some(true)
}

fn is_backup(name: &str) -> bool {
    name.starts_with('.') && name.contains("-migration-backup-")
}

impl Query for IsLeftover {
    type Value = bool;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
        let Some((parent, name)) = paths::split(folder) else { return false };
        let is_archive = name == "archive-v6"
            || name == "archive" && Container::around(snapshot, parent).is_some();
        // A team may have kept its stories among documents that are still in use.
        let is_for_stories =
            ["implementation", "sprint", "stories"].iter().any(|it| name.contains(it));
        let held_stories = || {
            let project = snapshot.project_of(folder)?;
            let output = output_folder(snapshot, &project);
            let stories = snapshot.get::<Homes>(&project).implementation.clone();
            let stories = stories.unwrap_or_else(|| output.join("implementation-artifacts"));
            Some(
                folder == stories
                    && !output.starts_with(folder)
                    && snapshot.get::<IsMigrated>(&project),
            )
        };
        is_archive
            || is_backup(name)
            || snapshot.get::<Self>(parent)
            || is_for_stories && held_stories() == Some(true)
    }
}

impl Query for IsMigrated {
    type Value = bool;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> bool {
        let output = output_folder(snapshot, project);
        let has_backup = |folder| snapshot.listing(folder).folders().any(is_backup);
        let was_migrated = |initiative: &Container| {
            let has_old_keys = |list: &Utf8PathBuf| {
                snapshot.saved_source(list).is_ok_and(|it| it.text.contains("\nv6_key"))
            };
            let epics = initiative.epics(snapshot);
            let lists: Vec<_> =
                epics.iter().map(|it| it.list()).chain([initiative.list()]).collect();
            ["archive-v6", "migration-v6-v7"]
                .iter()
                .any(|it| snapshot.is_folder(&initiative.folder.join(it)))
                || has_backup(project)
                || has_backup(&output)
                || lists.iter().any(has_old_keys)
        };
        let listing = snapshot.listing(&output);
        let mut initiatives =
            listing.folders().filter_map(|name| Container::at(snapshot, &output.join(name)));
        initiatives.any(|it| snapshot.is_file(&it.list()) && was_migrated(&it))
    }
}
