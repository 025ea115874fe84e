//! The files in `_bmad/`. The installer backs up most edits there, and restores most own files.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};

use super::{Install, generated};
use crate::method::shipped;
use crate::method::survey::{Fate, Item, Release, RiskKind, Survey, files};
use crate::method::v6::leftovers::Leftovers;
use crate::method::v6::{SKILL_FILE, Scope};
use crate::project::paths;

/// Folders of the install that an upgrade leaves as they are.
const UNTOUCHED: [&str; 4] = ["custom", "render", "_memory", "memory"];

pub fn survey(install: &Install, release: Option<&Release>, survey: &mut Survey) {
    let (snapshot, stock) = (install.snapshot, stock_files(install));
    for (path, hash) in &stock {
        if snapshot.entry(path).is_none() {
            if !generated::is_generated(install, path) {
                survey.items.extend(files::deleted(snapshot, &install.project, path, release));
            }
        } else if !files::is_intact(snapshot, path, hash) {
            survey.items.extend(edited(install, path, hash, release));
        }
    }
    survey.items.extend(generated::own_help_rows(install));
    let leftovers = snapshot.get::<Leftovers>(&install.folder);
    let replaced = install.modules().into_iter().chain(["scripts"]);
    let mut has_compiled = false;
    for path in replaced.flat_map(|it| files::below(snapshot, &install.folder.join(it))) {
        let scope = Scope::of(snapshot, path.parent().unwrap_or(&path));
        if stock.contains_key(&path) || leftovers.holds(&scope, &path) {
            continue;
        }
        if is_stock_agent(install, &path) {
            has_compiled = true;
        } else if files::is_backup(&path) {
            survey.items.push(files::backup(&path));
        } else if !generated::is_generated(install, &path) {
            survey.items.push(own(install, &path));
        }
    }
    if has_compiled && !install.manifest.has_skills() {
        let note = "cannot tell whether compiled agents were edited, since the manifest has no hash of them; the installer replaces them with no backup";
        survey.notes.push(note.to_owned());
    }
}

/// What the manifest lists, but for the skills that the installer moved to the tools' folders.
fn stock_files<'a>(install: &'a Install) -> BTreeMap<Utf8PathBuf, &'a str> {
    let skills = install.skills().into_values().map(|it| paths::join(&install.folder, it));
    let moved: BTreeSet<_> =
        skills.filter(|it| !install.snapshot.is_file(&it.join(SKILL_FILE))).collect();
    let is_at_risk = |(path, hash): &(&str, &str)| {
        !hash.is_empty() && !UNTOUCHED.iter().any(|it| path.split('/').next() == Some(it))
    };
    let listed = install.manifest.files().filter(is_at_risk);
    let listed = listed.map(|(path, hash)| (paths::join(&install.folder, path), hash));
    listed
        .filter(|(path, _)| {
            path.starts_with(&install.folder) && !path.ancestors().any(|it| moved.contains(it))
        })
        .collect()
}

fn edited(
    install: &Install,
    path: &Utf8Path,
    hash: &str,
    release: Option<&Release>,
) -> Option<Item> {
    if generated::is_generated(install, path) {
        return generated::edited(install, path);
    }
    let (fate, message) = if path.ends_with("config.yaml") {
        (Fate::Lost, "Edited files named config.yaml. The installer replaces them, with no backup.")
    } else {
        (
            Fate::BackedUp,
            "Edited stock files. The installer replaces each, and keeps yours as a .bak file.",
        )
    };
    let upstream = release.and_then(|it| it.upstream(path, hash));
    Some(Item { upstream, ..Item::new(RiskKind::Edited, fate, path, message) })
}

fn own(install: &Install, path: &Utf8Path) -> Item {
    let (fate, message) = if is_restored(install, path) {
        (
            Fate::Kept,
            "Your own files among BMad's. The installer deletes the folder, and copies these back.",
        )
    } else {
        (
            Fate::Lost,
            "Your own files in a module. The installer does not copy back Markdown under agents/, or any config.yaml.",
        )
    };
    Item::new(RiskKind::Own, fate, path, message)
}

/// Whether the installer copies back a file of a module that its manifest does not list.
pub fn is_restored(install: &Install, path: &Utf8Path) -> bool {
    !is_in_agents(install, path) && !path.ends_with("config.yaml")
}

fn is_in_agents(install: &Install, path: &Utf8Path) -> bool {
    path.extension() == Some("md") && paths::relative(path, &install.folder).contains("/agents/")
}

fn is_stock_agent(install: &Install, path: &Utf8Path) -> bool {
    let (below, name) =
        (paths::relative(path, &install.folder), path.file_stem().unwrap_or_default());
    let module = below.split('/').next().unwrap_or_default();
    let has_override = |settings: &str| {
        let file = format!("{settings}/agents/{module}-{name}.customize.yaml");
        install.snapshot.is_file(&paths::join(&install.folder, file))
    };
    is_in_agents(install, path)
        && (shipped::has_name(name) || has_override("_config") || has_override("_cfg"))
}
