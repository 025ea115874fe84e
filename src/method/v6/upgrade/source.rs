//! What a release holds, whether it is unpacked or installed in some project.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};

use super::Install;
use crate::method::survey::files;
use crate::method::v6::SKILL_FILE;
use crate::method::v6::catalog::Catalog;
use crate::project::{Snapshot, paths};
use crate::syntax::data::Node;
use crate::syntax::{toml, yaml};

#[derive(Default)]
pub struct Source {
    pub version: Option<String>,
    /// The folders that replace those of the install, by their names there.
    pub folders: BTreeMap<String, Utf8PathBuf>,
    /// Each skill's folder, by its id.
    pub skills: BTreeMap<String, Utf8PathBuf>,
    /// The modules that the skills are of, where that is known.
    pub module_of: BTreeMap<String, String>,
    /// The agents that Party Mode can seat: each one's code, module and fields.
    pub roster: Vec<(String, String, Node)>,
    /// The ids in `removals.txt`.
    pub removals: BTreeSet<String>,
}

impl Source {
    pub fn at(snapshot: &Snapshot, top: &Utf8Path) -> Option<Self> {
        let project = if top.ends_with("_bmad") { top.parent()? } else { top };
        Self::unpacked(snapshot, top)
            .or_else(|| Some(Self::installed(&Install::of(snapshot, project)?)))
    }

    fn unpacked(snapshot: &Snapshot, top: &Utf8Path) -> Option<Self> {
        let mut source = Self { version: files::package_version(snapshot, top), ..Self::default() };
        for sources in ["src", "skills"].map(|it| top.join(it)) {
            let catalog = Catalog::of_sources(snapshot, &sources);
            for (id, folder) in catalog.skills(snapshot) {
                let is_inner = folder
                    .ancestors()
                    .skip(1)
                    .take_while(|it| *it != top)
                    .any(|it| snapshot.is_file(&it.join(SKILL_FILE)));
                if is_inner {
                    continue;
                }
                source.skills.insert(id.to_owned(), folder.to_owned());
                let module = catalog.modules.iter().find(|(_, module)| folder.starts_with(module));
                source.module_of.extend(module.map(|(code, _)| (id.to_owned(), code.clone())));
            }
            for (code, module) in &catalog.modules {
                source.folders.insert(code.clone(), module.clone());
                let root = yaml::parse(&files::text(snapshot, &module.join("module.yaml"))).root;
                let agents = root.items_at(&["agents"]).iter();
                source.roster.extend(agents.filter_map(|it| {
                    Some((it.text_at(&["code"])?.to_owned(), code.clone(), it.clone()))
                }));
            }
        }
        if source.skills.is_empty() && source.folders.is_empty() {
            return None;
        }
        let scripts = paths::join(top, "src/scripts");
        if source.folders.contains_key("core") && snapshot.is_folder(&scripts) {
            source.folders.insert("scripts".to_owned(), scripts);
        }
        let removals = files::text(snapshot, &top.join("removals.txt"));
        let ids =
            removals.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
        source.removals = ids.map(str::to_owned).collect();
        Some(source)
    }

    fn installed(install: &Install) -> Self {
        let snapshot = install.snapshot;
        let mut source = Self { version: install.version(), ..Self::default() };
        for name in install.modules().into_iter().chain(["scripts"]) {
            source.folders.insert(name.to_owned(), install.folder.join(name));
        }
        let listed = install.skills();
        for (id, folder) in Catalog::installed(snapshot, &install.folder).skills(snapshot) {
            let module = listed.get(id).and_then(|it| it.split('/').next());
            if module.is_some() || listed.is_empty() {
                source.skills.insert(id.to_owned(), folder.to_owned());
                source.module_of.extend(module.map(|it| (id.to_owned(), it.to_owned())));
            }
        }
        let config = toml::parse(&files::text(snapshot, &install.folder.join("config.toml"))).root;
        for agent in config.get("agents").map(Node::entries).unwrap_or_default() {
            let module = agent.value.text_at(&["module"]).unwrap_or_default();
            source.roster.push((agent.name().to_owned(), module.to_owned(), agent.value.clone()));
        }
        source
    }
}
