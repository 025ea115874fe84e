//! What earlier installs have left behind. It reads saved files, so typing never outdates it.

use std::sync::{Arc, LazyLock};

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::manifest::Manifest;
use super::{SKILL_FILE, Scope};
use crate::method::shipped;
use crate::project::{EntryKind, Query, Snapshot, absence, paths, stock};

/// Fewer stale files than this are faults of their own.
const FEWEST: usize = 3;
const OLD_LAYOUT: [&str; 6] = ["agents", "workflows", "tasks", "teams", "data", "testarch"];
const OLD_INDEXES: [&str; 4] = ["agent", "workflow", "task", "tool"];
const WRAPPER_HOMES: [&str; 9] = [
    "commands",
    "command",
    "rules",
    "workflows",
    "prompts",
    "chatmodes",
    "agents",
    "agent",
    "skills",
];

static INSTALL_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:\{project-root\}/|@|[ `'"(](?:\.?/)?)((?:_bmad|\.bmad|\.bmad-core|bmad)/[A-Za-z0-9_./-]*)"#).expect("a valid pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remains {
    /// Another install's whole folder.
    Install,
    /// Compiled agents and workflows that the installed release no longer has.
    Layout,
    /// A tool's commands for files that are gone.
    Wrappers,
    /// A tool's skills, which an upgrade replaced only in other tools.
    Skills,
}

#[derive(Debug)]
pub struct Leftover {
    pub remains: Remains,
    /// The folder that holds them all.
    pub home: Utf8PathBuf,
    /// The files and folders that can be removed.
    pub paths: Vec<Utf8PathBuf>,
}

#[derive(Debug, Default)]
pub struct Leftovers(pub Vec<Leftover>);

impl Query for Leftovers {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, install: &Utf8Path) -> Arc<Self> {
        let Some(project) = install.parent() else { return Arc::default() };
        let manifest = snapshot.get::<Manifest>(install);
        let mut all = Vec::new();
        let mut add = |remains, home: &Utf8Path, paths: Vec<_>, fewest| {
            if paths.len() >= fewest {
                all.push(Leftover { remains, home: home.to_owned(), paths });
            }
        };
        for other in [".bmad", "bmad"].map(|name| project.join(name)) {
            if other != install
                && snapshot.is_folder(&other)
                && snapshot.is_folder(&other.join("_cfg"))
            {
                add(Remains::Install, &other, vec![other.clone()], 1);
            }
        }
        add(Remains::Layout, install, old_layout(snapshot, install, &manifest), 1);
        let listing = snapshot.listing(project);
        let is_tool =
            |name: &&str| name.starts_with('.') && *name != ".git" && !name.starts_with(".bmad");
        let tools: Vec<_> = listing.folders().filter(is_tool).map(|it| project.join(it)).collect();
        let homes = tools.iter().flat_map(|tool| WRAPPER_HOMES.map(|name| tool.join(name)));
        let homes: Vec<_> = homes.filter(|home| snapshot.is_folder(home)).collect();
        for home in &homes {
            add(Remains::Wrappers, home, dead_wrappers(snapshot, project, home, &manifest), FEWEST);
        }
        let shelves: Vec<_> = homes.iter().filter(|home| home.ends_with("skills")).collect();
        for (home, skills) in old_skills(snapshot, &shelves, &manifest) {
            add(Remains::Skills, home, skills, FEWEST);
        }
        Arc::new(Self(all))
    }
}

impl Leftovers {
    /// Those of the project's current install, from anywhere in it or in an older one.
    pub fn around(snapshot: &Snapshot, scope: &Scope) -> Option<Arc<Self>> {
        let current = Scope::of(snapshot, scope.install.as_ref()?.parent()?).install.clone()?;
        Some(snapshot.get::<Self>(&current))
    }

    /// An agent or a workflow that the team wrote stays the team's, wherever it lies. So does a
    /// tool's first stale command, in which the others are reported.
    pub fn holds(&self, scope: &Scope, path: &Utf8Path) -> bool {
        let is_teams = || match &scope.workflow {
            Some(workflow) => !workflow.file_name().is_some_and(shipped::has_name),
            None => {
                path.parent().is_some_and(|it| it.ends_with("agents"))
                    && !path.file_stem().is_some_and(shipped::has_name)
            }
        };
        self.0.iter().any(|it| {
            it.paths
                .iter()
                .skip((it.remains == Remains::Wrappers).into())
                .any(|old| path.starts_with(old))
                && !(it.remains == Remains::Layout && is_teams())
        })
    }
}

fn old_layout(snapshot: &Snapshot, install: &Utf8Path, manifest: &Manifest) -> Vec<Utf8PathBuf> {
    if !manifest.has_skills() {
        return retired_agents(snapshot, install);
    }
    let listing = snapshot.listing(install);
    let modules = listing.folders().filter(|it| !it.starts_with('_') && *it != "custom");
    let folders = modules.flat_map(|module| OLD_LAYOUT.map(|name| format!("{module}/{name}")));
    let is_left = |path: &String| {
        let is_here = |path: &String| snapshot.entry(&paths::join(install, path)).is_some();
        // Skills are listed where they were before the installer moved them to the tools.
        is_here(path) && !manifest.listed_in(path).any(is_here)
    };
    let is_shipped = |path: &Utf8PathBuf| {
        let files = snapshot.files_under(path);
        let mut names = files.paths.iter().filter_map(|it| paths::below(it, path)).flatten();
        names.any(|name| shipped::has_name(name.split('.').next().unwrap_or(name)))
    };
    // Beside skills, a module may still have compiled agents, which the current index lists.
    let index = "_config/agent-manifest.csv".to_owned();
    let agents = snapshot.saved_source(&paths::join(install, &index)).ok();
    let agents = agents.filter(|_| !is_left(&index)).map(|it| it.text.replace('\\', "/"));
    let is_indexed = |folder: &String| {
        let listing = snapshot.listing(&paths::join(install, folder));
        agents
            .as_ref()
            .is_some_and(|text| listing.files().any(|it| text.contains(&format!("/{folder}/{it}"))))
    };
    let unlisted = folders.filter(|it| is_left(it) && !is_indexed(it));
    let mut left: Vec<_> = unlisted.map(|it| paths::join(install, it)).collect();
    let modules: Vec<_> =
        left.iter().filter(|it| is_shipped(it)).map(|it| it.with_file_name("")).collect();
    left.retain(|path| modules.iter().any(|module| path.starts_with(module)));
    if !left.is_empty() {
        let indexes = OLD_INDEXES.map(|name| format!("_config/{name}-manifest.csv"));
        left.extend(indexes.into_iter().filter(is_left).map(|it| paths::join(install, it)));
    }
    left
}

/// BMad's compiled agents that the install no longer lists at that place.
fn retired_agents(snapshot: &Snapshot, install: &Utf8Path) -> Vec<Utf8PathBuf> {
    let index =
        snapshot.first_file(install, &["_config/agent-manifest.csv", "_cfg/agent-manifest.csv"]);
    let Some(index) = index.and_then(|it| snapshot.saved_source(&it).ok()) else {
        return Vec::new();
    };
    let listed = index.text.replace('\\', "/");
    let mut retired = Vec::new();
    for module in snapshot.listing(install).folders() {
        let home = format!("{module}/agents");
        if !listed.contains(&format!("/{home}/")) {
            continue;
        }
        let folder = paths::join(install, &home);
        for (name, _) in snapshot.listing(&folder).iter() {
            if name.strip_suffix(".md").is_some_and(shipped::has_name)
                && !listed.contains(&format!("/{home}/{name}"))
            {
                retired.push(folder.join(name));
            }
        }
    }
    retired
}

/// The entries of `home` that lead to an install, or to a file of one, that is gone.
fn dead_wrappers(
    snapshot: &Snapshot,
    project: &Utf8Path,
    home: &Utf8Path,
    manifest: &Manifest,
) -> Vec<Utf8PathBuf> {
    const MAX_WRAPPER_BYTES: usize = 2000;
    let is_gone = |written: &str| {
        let root = project.join(written.split('/').next().unwrap_or(written));
        let file = paths::join(project, written.trim_end_matches('.'));
        let is_file = crate::syntax::paths::has_extension(file.as_str())
            && !written.contains("config.")
            && !written.contains("/custom/");
        let missing = if snapshot.is_folder(&root) { is_file.then_some(file) } else { Some(root) };
        missing.is_some_and(|it| {
            snapshot.entry(&it).is_none() && !absence::is_left_out_by_git(snapshot, project, &it)
        })
    };
    let is_dead = |path: &Utf8Path, may_be_a_copy: bool| {
        snapshot.saved_source(path).is_ok_and(|source| {
            let gone: Vec<_> =
                INSTALL_PATH.captures_iter(&source.text).map(|it| is_gone(&it[1])).collect();
            let count = gone.iter().filter(|it| **it).count();
            // A long one is a copy of BMad's file, which names examples and outputs too.
            if source.text.len() < MAX_WRAPPER_BYTES {
                count > 0
            } else {
                may_be_a_copy && count * 2 > gone.len()
            }
        })
    };
    let (mut dead, mut pending) = (Vec::new(), vec![(home.to_owned(), false)]);
    while let Some((folder, is_bmads)) = pending.pop() {
        for (name, kind) in snapshot.listing(&folder).iter() {
            if !is_bmads && !name.to_lowercase().contains("bmad") {
                continue;
            }
            let path = folder.join(name);
            if home.ends_with("skills") {
                let is_current = manifest.skill_file(&format!("{name}/{SKILL_FILE}")).is_some();
                let is_bare = || snapshot.listing(&path).iter().count() == 1;
                dead.extend(
                    (!is_current && is_bare() && is_dead(&path.join(SKILL_FILE), false))
                        .then_some(path),
                );
            } else if kind == EntryKind::Folder {
                pending.push((path, true));
            } else if is_dead(&path, true) {
                dead.push(path);
            }
        }
    }
    dead.sort();
    dead
}

/// The tools in which most of BMad's skills are not as installed, while in another they are.
fn old_skills<'a>(
    snapshot: &Snapshot,
    shelves: &[&'a Utf8PathBuf],
    manifest: &Manifest,
) -> Vec<(&'a Utf8PathBuf, Vec<Utf8PathBuf>)> {
    const SAMPLE: usize = 12;
    let is_current = |shelf: &Utf8Path| {
        let listing = snapshot.listing(shelf);
        let as_installed = listing.folders().filter_map(|id| {
            let file = format!("{id}/{SKILL_FILE}");
            let hash = manifest.skill_file(&file)?;
            let text = &snapshot.saved_source(&paths::join(shelf, file)).ok()?.text;
            // Some tools need a skill's own files named from the project's root.
            let own_folder =
                format!("{{project-root}}/{}/skills/{id}/", shelf.parent()?.file_name()?);
            Some(
                ["./", ""]
                    .iter()
                    .any(|near| stock::has_hash(&text.replace(&own_folder, near), hash)),
            )
        });
        let sample: Vec<_> = as_installed.take(SAMPLE).collect();
        (sample.len() >= FEWEST).then(|| sample.iter().filter(|it| **it).count() * 2 > sample.len())
    };
    if shelves.len() < 2 {
        return Vec::new();
    }
    let judged: Vec<_> = shelves.iter().filter_map(|&it| Some((it, is_current(it)?))).collect();
    let has_current = judged.iter().any(|(_, is_current)| *is_current);
    let bmads = |shelf: &Utf8Path| {
        let listing = snapshot.listing(shelf);
        let is_bmads = |id: &&str| {
            shipped::has_name(id) || manifest.skill_file(&format!("{id}/{SKILL_FILE}")).is_some()
        };
        listing.folders().filter(is_bmads).map(|id| shelf.join(id)).collect()
    };
    let old = judged.into_iter().filter(|(_, is_current)| has_current && !is_current);
    old.map(|(shelf, _)| (shelf, bmads(shelf))).collect()
}
