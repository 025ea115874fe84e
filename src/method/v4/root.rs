//! Finds v4 roots: the folders that hold `agents/`, `tasks/` and their kin.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::Folder;
use crate::project::{Cutoff, Query, Snapshot, settings, walk};

pub const CORE_CONFIG: [&str; 2] = ["core-config.yaml", "core-config.yml"];
pub const MANIFEST: [&str; 2] = ["install-manifest.yaml", "install-manifest.yml"];
const PACK_CONFIG: [&str; 2] = ["config.yaml", "config.yml"];
const CORE_NAMES: [&str; 2] = [".bmad-core", "bmad-core"];

#[derive(Debug, PartialEq)]
pub struct Root {
    pub folder: Utf8PathBuf,
    pub project: Utf8PathBuf,
    pub is_pack: bool,
    /// Where names are looked up, first hit wins: this root, the core, `common/`, extra roots.
    pub search: Vec<Utf8PathBuf>,
    /// The core that `.bmad-core/` means here, if one is in reach.
    pub core: Option<Utf8PathBuf>,
}

impl Root {
    pub fn at(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Arc<Self>> {
        snapshot.get::<Self>(folder)
    }

    /// The root that `folder` is in, else the core of the nearest project, else its first pack.
    pub fn nearest(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Arc<Self>> {
        snapshot.get::<NearestRoot>(folder)
    }

    /// Every root of a project: the core first, then `common/` and the packs.
    pub fn all_in(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Arc<Self>> {
        let mut folders = vec![project.to_owned()];
        for parent in [project.to_owned(), project.join("expansion-packs")] {
            folders.extend(snapshot.listing(&parent).folders().map(|name| parent.join(name)));
        }
        folders.retain(|folder| !walk::SKIPPED.iter().any(|skipped| folder.ends_with(skipped)));
        folders.extend(settings::governing(snapshot, project).roots.iter().cloned());
        let mut roots: Vec<_> = folders.iter().filter_map(|it| Self::at(snapshot, it)).collect();
        roots.sort_by_key(|root| (root.is_pack, root.folder.clone()));
        roots.dedup_by_key(|root| root.folder.clone());
        roots
    }

    /// The `core-config.yaml` that agents of this root read.
    pub fn config(&self, snapshot: &Snapshot) -> Option<Utf8PathBuf> {
        self.search.iter().find_map(|root| snapshot.first_file(root, &CORE_CONFIG))
    }

    fn read(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Self> {
        let (name, parent) = (folder.file_name()?, folder.parent()?);
        let has = |names: &[&str]| snapshot.first_file(folder, names).is_some();
        let has_core_name = CORE_NAMES.contains(&name);
        // An author's first file is the configuration.
        let is_begun = || {
            (name.starts_with(".bmad-") || parent.ends_with("expansion-packs")) && has(&PACK_CONFIG)
        };
        if !has_core_name
            && !is_begun()
            && !Folder::ALL.iter().any(|it| snapshot.is_folder(&folder.join(it.name())))
        {
            return None;
        }
        let settings = settings::governing(snapshot, folder);
        // Other tools use these file names too, beside a `templates/` or a `data/` of their own.
        let is_ours = name.contains("bmad")
            || ["agents", "agent-teams", "checklists"]
                .iter()
                .any(|it| snapshot.is_folder(&folder.join(it)));
        let in_packs = parent.file_name() == Some("expansion-packs")
            && (is_ours
                || has(&PACK_CONFIG)
                || snapshot.is_folder(&parent.with_file_name("bmad-core")));
        let is_common = name == "common" && snapshot.is_folder(&parent.join("bmad-core"));
        let is_core =
            has_core_name || (is_ours && has(&CORE_CONFIG) && !in_packs && !has(&PACK_CONFIG));
        let is_root = is_core
            || is_common
            || in_packs
            || name.starts_with(".bmad-")
            || (has(&MANIFEST) && (is_ours || name.starts_with('.')))
            || (has(&CORE_CONFIG) && is_ours)
            || settings.roots.iter().any(|root| root == folder)
            || (!is_generated(folder) && looks_like_a_pack(snapshot, folder));
        if !is_root {
            return None;
        }

        let near = folder.ancestors().skip(1).take(3);
        let mut cores = near.flat_map(|above| CORE_NAMES.map(|name| above.join(name)));
        let core = if is_core {
            Some(folder.to_owned())
        } else if is_common {
            Some(parent.join("bmad-core"))
        } else {
            (cores.find(|core| snapshot.is_folder(core))).or_else(|| {
                settings
                    .roots
                    .iter()
                    .find(|it| snapshot.first_file(it, &CORE_CONFIG).is_some())
                    .cloned()
            })
        };
        let source_core = core.as_ref().filter(|core| core.ends_with("bmad-core"));
        let common = source_core.map(|core| core.with_file_name("common"));
        let common = common.filter(|common| snapshot.is_folder(common));
        let mut search = vec![folder.to_owned()];
        for next in core.iter().chain(&common).chain(&settings.roots) {
            if !search.contains(next) {
                search.push(next.clone());
            }
        }
        let beside_core = if is_core { None } else { core.as_deref().and_then(Utf8Path::parent) };
        let project = match beside_core.filter(|project| folder.starts_with(project)) {
            Some(project) => project,
            None if has_core_name || name.starts_with('.') => parent,
            None => folder,
        };
        let is_pack = !is_core && !is_common;
        Some(Self { folder: folder.to_owned(), project: project.to_owned(), is_pack, search, core })
    }
}

impl Query for Root {
    type Value = Option<Arc<Self>>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        Self::read(snapshot, folder).map(Arc::new)
    }
}

struct NearestRoot;

impl Query for NearestRoot {
    type Value = Option<Arc<Root>>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let child = |parent: &Utf8Path, name: &str| {
            let path = parent.join(name);
            snapshot.is_folder(&path).then(|| Root::at(snapshot, &path)).flatten()
        };
        let core_in = |above| {
            Root::at(snapshot, above).or_else(|| CORE_NAMES.iter().find_map(|it| child(above, it)))
        };
        let pack_in = |above: &Utf8Path| {
            let listing = snapshot.listing(above);
            let mut hidden =
                listing.folders().filter(|it| it.starts_with('.') && !walk::SKIPPED.contains(it));
            hidden.find_map(|name| child(above, name))
        };
        // Reading a listing ties the answer to it, so the search for packs stops at a project's top.
        let is_top = |above: &Utf8Path| {
            [".git", "_bmad"].iter().any(|it| snapshot.entry(&above.join(it)).is_some())
        };
        let levels = folder.ancestors().position(is_top).map_or(usize::MAX, |top| top + 1);
        folder
            .ancestors()
            .find_map(core_in)
            .or_else(|| folder.ancestors().take(levels).find_map(pack_in))
    }
}

/// An IDE's copies have `agents/` and `tasks/` too, and so do bundles and v6 modules.
fn is_generated(folder: &Utf8Path) -> bool {
    const HOMES: [&str; 7] =
        ["commands", "rules", "prompts", "_bmad", ".bmad", "dist", "web-bundles"];
    const TOOLS: [&str; 6] = [".claude", ".github", ".cursor", ".opencode", ".gemini", ".agents"];
    let mut near = folder.ancestors().take(3).filter_map(Utf8Path::file_name);
    folder.file_name().is_some_and(|name| TOOLS.contains(&name))
        || near.any(|name| HOMES.contains(&name))
}

/// A pack outside any project is known by its config, or failing that by an agent.
fn looks_like_a_pack(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    let has_key = |path: &Utf8Path, keys: &[&str]| {
        let starts_with_key = |line: &str| keys.iter().any(|key| line.starts_with(key));
        snapshot.source(path).is_ok_and(|source| source.text.lines().any(starts_with_key))
    };
    let config = snapshot.first_file(folder, &PACK_CONFIG);
    if config.is_some_and(|config| has_key(&config, &["slashPrefix:", "short-title:"])) {
        return true;
    }
    // Guides to writing agents quote headers.
    if folder.ends_with("docs") {
        return false;
    }
    let agents = folder.join("agents");
    let listing = snapshot.listing(&agents);
    let mut files = listing.files().filter(|name| name.ends_with(".md")).take(5);
    files.any(|name| {
        [&["```yaml", "```yml"][..], &["agent:"], &["persona:", "dependencies:"]]
            .iter()
            .all(|keys| has_key(&agents.join(name), keys))
    })
}
