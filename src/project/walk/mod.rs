//! Which folders are searched: all but dependencies and other checkouts.

mod gitignore;

use camino::{Utf8Path, Utf8PathBuf};

pub use super::reserved::{BASELINE_FILE, FROZEN, is_frozen};
use super::{Homes, Snapshot, paths, settings};
use crate::syntax::Format;

/// Never walked, and so never watched.
pub const SKIPPED: [&str; 9] =
    ["node_modules", "target", ".git", ".hg", ".svn", ".jj", ".venv", "__pycache__", ".next"];

/// Where teams keep BMad's files with no configuration to say so, besides `_bmad*` and `.bmad*`.
const HOMES: [&str; 9] = [
    "bmad",
    "bmad-core",
    "bmad-output",
    "expansion-packs",
    "docs",
    "stories",
    "planning-artifacts",
    "implementation-artifacts",
    "sprint-artifacts",
];
/// What makes a dot-folder an agent tool's.
const TOOL_CONTENTS: [&str; 9] =
    ["skills", "commands", "command", "agents", "agent", "rules", "prompts", "workflows", "tasks"];

pub struct Walk {
    top: Utf8PathBuf,
    /// Each symbolic link that was followed, with where it led.
    followed: Vec<(Utf8PathBuf, Utf8PathBuf)>,
    /// Each folder that is walked under the name of a link to it, with that link.
    renamed: Vec<(Utf8PathBuf, Utf8PathBuf)>,
}

impl Walk {
    pub fn new(top: &Utf8Path) -> Self {
        Self { top: top.to_owned(), followed: Vec::new(), renamed: Vec::new() }
    }

    pub fn top(&self) -> &Utf8Path {
        &self.top
    }

    /// A folder's files in a format that BMad uses, and the folders to go on to.
    pub fn enter(
        &mut self,
        snapshot: &Snapshot,
        folder: &Utf8Path,
    ) -> (Vec<Utf8PathBuf>, Vec<Utf8PathBuf>) {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        self.followed.retain(|(link, _)| link.parent() != Some(folder));
        self.renamed.retain(|(_, link)| link.parent() != Some(folder));
        for (name, kind) in snapshot.listing(folder).iter() {
            if !kind.is_folder() {
                files.extend(Format::of(name).map(|_| folder.join(name)));
                continue;
            }
            let path = folder.join(name);
            if self.admits(snapshot, &path)
                && snapshot.link_target(&path).is_none_or(|it| self.follows(snapshot, &path, it))
            {
                folders.push(path);
            }
        }
        folders.retain(|it| !self.has_elsewhere(it));
        (files, folders)
    }

    /// Whether the walk gives `path` under a link's name instead.
    pub fn has_elsewhere(&self, path: &Utf8Path) -> bool {
        self.renamed.iter().any(|(folder, _)| path.starts_with(folder))
    }

    fn admits(&self, snapshot: &Snapshot, folder: &Utf8Path) -> bool {
        let Some((parent, name)) = paths::split(folder) else { return true };
        // Among documents, `target` is a word like any other, unless a build tool made the folder.
        let is_documents = name == "target"
            && self.is_wanted(snapshot, folder)
            && snapshot.first_file(parent, &["Cargo.toml", "pom.xml", "build.sbt"]).is_none();
        if (SKIPPED.contains(&name) && !is_documents)
            || name == FROZEN
            || settings::governing(snapshot, parent).excludes(folder)
        {
            return false;
        }
        let is_ignored = snapshot.is_git_ignored(&self.top, folder);
        if is_ignored && !self.is_wanted(snapshot, folder) {
            return false;
        }
        // A home may be a submodule, and a plain folder of repositories is not a project.
        !is_checkout(snapshot, folder)
            || is_home(snapshot, folder)
            || leads_to_home(snapshot, folder)
            || (!is_ignored && snapshot.project_of(parent).is_none())
    }

    /// Whether a folder is searched even if git ignores it, as it often does installs and outputs.
    fn is_wanted(&self, snapshot: &Snapshot, folder: &Utf8Path) -> bool {
        // What lies above the top counts only within its project: a walk may start inside a home.
        let project = snapshot.project_of(&self.top);
        let bound = project.as_deref().unwrap_or(&self.top);
        let mut around = folder.ancestors().take_while(|it| *it != bound && it.starts_with(bound));
        around.any(|it| is_home(snapshot, it)) || leads_to_home(snapshot, folder)
    }

    /// A link is followed once, and only to a place that the walk does not reach anyway.
    fn follows(&mut self, snapshot: &Snapshot, link: &Utf8Path, target: Utf8PathBuf) -> bool {
        let (Some(top), Some(home)) =
            (paths::real_path(&self.top), link.parent().and_then(paths::real_path))
        else {
            return false;
        };
        let is_seen = self.followed.iter().any(|(_, seen)| target.starts_with(seen));
        if is_seen || top.starts_with(&target) || home.starts_with(&target) {
            return false;
        }
        if let Ok(inside) = target.strip_prefix(&top) {
            let plain = self.top.join(inside);
            let mut steps = plain.ancestors().take_while(|it| *it != self.top);
            if steps.all(|it| self.admits(snapshot, it)) {
                // A home is known by its name, so the link's name is the one to keep.
                if !is_home(snapshot, link) || is_home(snapshot, &plain) {
                    return false;
                }
                self.renamed.push((plain, link.to_owned()));
            }
        }
        self.followed.push((link.to_owned(), target));
        true
    }
}

/// A repository, a worktree or a submodule.
fn is_checkout(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    snapshot.entry(&folder.join(".git")).is_some()
}

/// An install, a tool's folder, or a folder of documents.
fn is_home(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    let has = |inner: &&str| snapshot.is_folder(&folder.join(inner));
    HOMES.contains(&name)
        || ["_bmad", ".bmad"].iter().any(|start| name.starts_with(start))
        || (name.starts_with('.') && TOOL_CONTENTS.iter().any(has))
        || configured_around(snapshot, folder).iter().any(|home| home == folder)
}

fn leads_to_home(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    configured_around(snapshot, folder).iter().any(|home| home.starts_with(folder))
}

/// The folders that the settings and the configuration above `folder` name.
fn configured_around(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    let Some(parent) = folder.parent() else { return Vec::new() };
    let mut folders = settings::governing(snapshot, parent).roots.clone();
    if let Some(project) = snapshot.project_of(parent) {
        let homes = snapshot.get::<Homes>(&project);
        let Homes { output, planning, implementation, stories, quality, knowledge, .. } = &*homes;
        let named = [output, planning, implementation, stories, quality, knowledge];
        folders.extend(named.into_iter().flatten().cloned());
        folders.extend(homes.sharded.iter().map(|it| it.folder.clone()));
    }
    folders
}
