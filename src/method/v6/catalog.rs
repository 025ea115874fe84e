//! The skills, commands and modules that a folder can name.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::renames;
use super::scope::{SKILL_FILE, Scope};
use crate::project::{EntryKind, Query, Snapshot, paths, settings};
use crate::syntax::paths::stem;
use crate::syntax::yaml;

#[derive(Default)]
pub struct Catalog {
    /// The folders that may be each skill. They are looked into on demand, since a large
    /// install has hundreds and one file names only a few.
    folders: BTreeMap<String, Vec<Utf8PathBuf>>,
    /// The same, behind symbolic links. A link to another tool's copy is not a further copy.
    links: BTreeMap<String, Vec<Utf8PathBuf>>,
    /// Ids that the installer makes from agents and workflows, with the file that says so.
    pub commands: BTreeMap<String, Utf8PathBuf>,
    /// The folders of source modules, by code.
    pub modules: BTreeMap<String, Utf8PathBuf>,
    /// Each `module.yaml`, also those that a setup skill carries.
    pub module_files: Vec<Utf8PathBuf>,
    is_install: bool,
}

struct Installed;

impl Query for Installed {
    type Value = Arc<Catalog>;

    fn compute(snapshot: &Snapshot, install: &Utf8Path) -> Self::Value {
        let mut catalog = Catalog { is_install: true, ..Catalog::default() };
        let project = install.parent().unwrap_or(install);
        let listing = snapshot.listing(project);
        let mut tools: Vec<&str> =
            listing.folders().filter(|it| it.starts_with('.') && *it != ".git").collect();
        tools.sort_by_key(|&tool| tool != ".claude");
        for tool in tools {
            catalog.add_tool(snapshot, &project.join(tool));
        }
        for module in snapshot.listing(install).folders().filter(|it| *it != "render") {
            catalog.add_tree(snapshot, &install.join(module));
        }
        catalog.modules.clear();
        Arc::new(catalog)
    }
}

struct Sources;

impl Query for Sources {
    type Value = Arc<Catalog>;

    fn compute(snapshot: &Snapshot, top: &Utf8Path) -> Self::Value {
        let mut catalog = Catalog::default();
        catalog.add_tree(snapshot, top);
        Arc::new(catalog)
    }
}

struct Visible;

impl Query for Visible {
    type Value = Vec<Arc<Catalog>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let scope = Scope::of(snapshot, folder);
        let settings = settings::governing(snapshot, folder);
        let sources = |top: &Utf8PathBuf| Catalog::of_sources(snapshot, top);
        let installed = scope.install.iter().map(|install| Catalog::installed(snapshot, install));
        let own = scope.source.iter().map(sources);
        own.chain(installed).chain(settings.roots.iter().map(sources)).collect()
    }
}

impl Catalog {
    pub fn installed(snapshot: &Snapshot, install: &Utf8Path) -> Arc<Self> {
        snapshot.get::<Installed>(install)
    }

    pub fn of_sources(snapshot: &Snapshot, top: &Utf8Path) -> Arc<Self> {
        snapshot.get::<Sources>(top)
    }

    /// The catalogs that the files in `folder` see, nearest first.
    pub fn visible(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<Arc<Self>> {
        snapshot.get::<Visible>(folder)
    }

    /// The folders of the skill `id`. The first is the one that is reported.
    pub fn copies(&self, snapshot: &Snapshot, id: &str) -> Vec<&Utf8Path> {
        let is_skill = |folder: &&Utf8Path| snapshot.is_file(&folder.join(SKILL_FILE));
        let [folders, links] = [&self.folders, &self.links]
            .map(|known| known.get(id).into_iter().flatten().map(|it| &**it).filter(is_skill));
        let copies: Vec<_> = folders.collect();
        if copies.is_empty() { links.take(1).collect() } else { copies }
    }

    pub fn has_skill(&self, snapshot: &Snapshot, id: &str) -> bool {
        !self.copies(snapshot, id).is_empty()
    }

    /// Each skill's id and first folder.
    pub fn skills(&self, snapshot: &Snapshot) -> impl Iterator<Item = (&str, &Utf8Path)> {
        self.names().filter_map(|id| Some((id, *self.copies(snapshot, id).first()?)))
    }

    /// Whether an install's tool folders hold BMad's own skills. A checkout often leaves them out.
    pub fn has_shipped_skills(&self, snapshot: &Snapshot) -> bool {
        let mut shipped = self.names().filter(|id| renames::is_shipped(id));
        self.is_install && shipped.any(|id| self.has_skill(snapshot, id))
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let linked = self.links.keys().filter(|id| !self.folders.contains_key(*id));
        self.folders.keys().chain(linked).map(String::as_str)
    }

    fn add_tool(&mut self, snapshot: &Snapshot, tool: &Utf8Path) {
        let is_link = |path: &Utf8Path| snapshot.entry(path) == Some(EntryKind::LinkedFolder);
        let skills = tool.join("skills");
        if snapshot.is_folder(&skills) {
            let are_linked = is_link(tool) || is_link(&skills);
            for (name, kind) in snapshot.listing(&skills).iter().filter(|it| it.1.is_folder()) {
                let is_linked = are_linked || kind == EntryKind::LinkedFolder;
                let known = if is_linked { &mut self.links } else { &mut self.folders };
                known.entry(name.to_owned()).or_default().push(skills.join(name));
            }
        }
        let commands = tool.join("commands");
        if snapshot.is_folder(&commands) {
            for name in snapshot.listing(&commands).files().filter(|it| it.starts_with("bmad-")) {
                self.commands.entry(stem(name).to_owned()).or_insert(commands.join(name));
            }
        }
    }

    fn add_tree(&mut self, snapshot: &Snapshot, top: &Utf8Path) {
        let read =
            |path| snapshot.source(path).map(|it| yaml::parse(&it.text).root).unwrap_or_default();
        let files = snapshot.files_under(top);
        for path in &files.paths {
            let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { continue };
            let id = folder.file_name().unwrap_or_default();
            let is_hidden = || {
                folder.strip_prefix(top).is_ok_and(|below| {
                    below.iter().any(|part| part.starts_with('.') || part == "_bmad")
                })
            };
            match name {
                SKILL_FILE if !is_hidden() => {
                    self.folders.entry(id.to_owned()).or_default().push(folder.to_owned());
                }
                "module.yaml" | "install-config.yaml" if !is_hidden() => {
                    let module = if id == "_module-installer" {
                        folder.parent().unwrap_or(folder)
                    } else {
                        folder
                    };
                    if Scope::of(snapshot, module).module.as_deref() == Some(module) {
                        let root = read(path);
                        let code =
                            root.text_at(&["code"]).or(module.file_name()).unwrap_or_default();
                        self.modules.entry(code.to_owned()).or_insert(module.to_owned());
                    }
                    self.module_files.push(path.clone());
                }
                "bmad-skill-manifest.yaml" => read(path).walk(&mut |keys, node| {
                    if let (Some(&"canonicalId"), Some(id)) = (keys.last(), node.text()) {
                        self.commands.entry(id.to_owned()).or_insert(path.clone());
                    }
                }),
                _ => {}
            }
        }
    }
}

/// The folder of the skill `id`, as seen from `folder`.
pub fn find_skill(snapshot: &Snapshot, folder: &Utf8Path, id: &str) -> Option<Utf8PathBuf> {
    find_among(snapshot, &Catalog::visible(snapshot, folder), folder, id)
}

/// The same, in the first of `catalogs` that has it. Of several copies, the one beside `folder`.
pub fn find_among(
    snapshot: &Snapshot,
    catalogs: &[Arc<Catalog>],
    folder: &Utf8Path,
    id: &str,
) -> Option<Utf8PathBuf> {
    let is_beside = |copy: &&&Utf8Path| {
        paths::split(copy).is_some_and(|(tool, _)| paths::below(folder, tool).is_some())
    };
    catalogs.iter().find_map(|catalog| {
        let copies = catalog.copies(snapshot, id);
        copies.iter().find(is_beside).or(copies.first()).map(|&it| it.to_owned())
    })
}

/// A skill that is installed for all of the user's projects.
pub fn find_in_home(snapshot: &Snapshot, id: &str) -> Option<Utf8PathBuf> {
    let is_name = !id.is_empty() && !id.contains(['/', '\\']) && !id.starts_with('.');
    if !is_name {
        return None;
    }
    let home = Utf8PathBuf::from_path_buf(std::env::home_dir()?).ok()?;
    let folders = [".claude", ".agents"].into_iter().map(|tool| home.join(tool));
    let mut skills =
        folders.filter(|it| snapshot.is_folder(it)).map(|it| it.join("skills").join(id));
    skills.find(|skill| snapshot.is_folder(skill) && snapshot.is_file(&skill.join(SKILL_FILE)))
}

/// Each skill's id and its `SKILL.md`, copies once. `folder` is any folder of the project.
pub fn skills(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<(String, Utf8PathBuf)> {
    let mut catalogs = Catalog::visible(snapshot, folder);
    let scope = Scope::of(snapshot, folder);
    // The top of a source tree lies above its sources.
    if scope.install.is_none() && scope.source.is_none() {
        let tops = ["src", "skills", ".claude/skills", ".agents/skills"].map(|it| folder.join(it));
        let tops = tops.iter().filter(|top| snapshot.is_folder(top));
        catalogs.extend(tops.map(|top| Catalog::of_sources(snapshot, top)));
    }
    let mut skills = BTreeMap::new();
    for (id, folder) in catalogs.iter().flat_map(|catalog| catalog.skills(snapshot)) {
        skills.entry(id.to_owned()).or_insert_with(|| folder.join(SKILL_FILE));
    }
    skills.into_iter().collect()
}
