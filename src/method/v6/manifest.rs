//! `files-manifest.csv`: what the installer wrote, and its hashes.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scope;
use crate::project::{Query, Snapshot, paths, stock};
use crate::syntax::csv::Table;

#[derive(Default)]
pub struct Manifest {
    /// By path from the install.
    files: FxHashMap<String, String>,
    /// By path from a tool's `skills` folder, where the installer moves these files.
    skill_files: FxHashMap<String, String>,
    /// The folders that skills are listed under.
    skills: FxHashSet<String>,
}

impl Manifest {
    /// Each path from the install, with its hash.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, hash)| (&**path, &**hash))
    }

    /// Whether it is of a release that installs skills.
    pub fn has_skills(&self) -> bool {
        !self.skills.is_empty()
    }

    /// The files that it lists at or below `path`. All start at the install.
    pub fn listed_in(&self, path: &str) -> impl Iterator<Item = &String> {
        self.files.keys().filter(move |it| {
            it.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        })
    }

    /// Whether the installer moved the skill that `path` is in to the tools' folders.
    fn was_moved(&self, snapshot: &Snapshot, install: &Utf8Path, path: &str) -> bool {
        folders_of(path).any(|it| {
            self.skills.contains(it) && !snapshot.is_file(&install.join(it).join("SKILL.md"))
        })
    }

    /// The hash of a file, by its path from a tool's `skills` folder.
    pub fn skill_file(&self, path: &str) -> Option<&str> {
        self.skill_files.get(path).map(String::as_str)
    }
}

pub fn hash(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> Option<String> {
    let scope = Scope::of(snapshot, project);
    let renamed = || Scope::of(snapshot, path.parent()?).install.clone();
    let install = &scope.install.clone().or_else(renamed)?;
    let manifest = snapshot.get::<Manifest>(install);
    if !path.starts_with(install) {
        let below = paths::relative(path, project);
        let (tool, in_tool) = below.split_once("/skills/")?;
        let is_tool = tool.starts_with('.') && !tool.contains('/');
        return if is_tool { manifest.skill_files.get(in_tool).cloned() } else { None };
    }
    let below = paths::relative(path, install);
    if below == "_config/bmad-help.csv" {
        return merged_help_hash(snapshot, install, path);
    }
    if manifest.was_moved(snapshot, install, &below) {
        None
    } else {
        manifest.files.get(&below).cloned()
    }
}

/// Where each listed file should be: in the install, or in every tool that has BMad's skills.
pub fn expected_files(snapshot: &Snapshot, install: &Utf8Path) -> Vec<Utf8PathBuf> {
    let (manifest, project) =
        (snapshot.get::<Manifest>(install), install.parent().unwrap_or(install));
    let staying = manifest.files.keys().filter(|it| !manifest.was_moved(snapshot, install, it));
    let mut expected: Vec<_> = staying.map(|below| paths::join(install, below)).collect();
    for tool in
        snapshot.listing(project).folders().filter(|name| name.starts_with('.') && *name != ".git")
    {
        let shelf = project.join(tool).join("skills");
        let is_listed = |id: &str| manifest.skill_file(&format!("{id}/SKILL.md")).is_some();
        if snapshot.is_folder(&shelf) && snapshot.listing(&shelf).folders().any(is_listed) {
            expected.extend(manifest.skill_files.keys().map(|below| paths::join(&shelf, below)));
        }
    }
    expected
}

fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

fn read(snapshot: &Snapshot, install: &Utf8Path) -> Manifest {
    let file =
        snapshot.first_file(install, &["_config/files-manifest.csv", "_cfg/files-manifest.csv"]);
    let Some(source) = file.and_then(|it| snapshot.source(&it).ok()) else {
        return Manifest::default();
    };
    let table = Table::parse(&source.text);
    let own_name = format!("{}/", install.file_name().unwrap_or_default());
    let rows = table.rows.iter().filter_map(|row| {
        let path = table.get(row, "path")?.text.replace('\\', "/");
        // Some alphas write `bmad/`, whatever the folder is called.
        let path =
            path.strip_prefix(&own_name).or(path.strip_prefix("bmad/")).unwrap_or(&path).to_owned();
        Some((path, table.get(row, "hash")?.text.clone()))
    });
    let files: FxHashMap<_, _> = rows.collect();
    let skills = files.keys().filter_map(|path| path.strip_suffix("/SKILL.md"));
    let skills: FxHashSet<_> = skills.map(str::to_owned).collect();
    let skill_files = files.iter().filter_map(|(path, hash)| {
        let skill = folders_of(path).find(|folder| skills.contains(*folder))?;
        Some((path[skill.rfind('/').map_or(0, |at| at + 1)..].to_owned(), hash.clone()))
    });
    Manifest { skill_files: skill_files.collect(), files, skills }
}

/// The merged help has no recorded hash. It is stock while it only repeats the modules' own.
fn merged_help_hash(snapshot: &Snapshot, install: &Utf8Path, path: &Utf8Path) -> Option<String> {
    let merged = snapshot.document(path)?;
    let listing = snapshot.listing(install);
    let parts = listing.folders().map(|module| install.join(module).join("module-help.csv"));
    let parts: Vec<_> = parts.filter_map(|part| snapshot.source(&part).ok()).collect();
    let mut named = merged.facts.references.iter().map(|it| &merged.text()[it.span]);
    let is_repeat = named.all(|name| parts.iter().any(|part| part.text.contains(name)));
    is_repeat.then(|| stock::sha256(merged.text().as_bytes()))
}

impl Query for Manifest {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Self> {
        Arc::new(read(snapshot, folder))
    }
}
