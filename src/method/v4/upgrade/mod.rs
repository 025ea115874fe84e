//! What v4's installer does on an upgrade: it copies the release over the install, and deletes
//! nothing there.

mod commands;
mod release;

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::release::read as release;
use super::root::{CORE_CONFIG, MANIFEST, Root};
use super::{Folder, lookup, manifest, root_of};
use crate::method::survey::{Fate, Item, Release, RiskKind, Survey, files, no_manifest};
use crate::project::{Document, Query, Snapshot};
use crate::syntax::data::Node;
use crate::syntax::paths::stem;
use crate::syntax::yaml;

const CORE: &str = ".bmad-core";

const CORE_EDITED: &str = "Edited stock files. The installer replaces them, even if you choose \
    \"Skip\"; \"Backup\" keeps a .bak copy.";
const PACK_EDITED: &str =
    "Edited files of a pack. Upgrading the pack replaces them, with no backup.";
const SHARDING_RESET: &str =
    "Sharding was declined at install. An upgrade turns it on again, with no backup.";
const RETIRED: &str = "The release no longer has these stock files. The installer leaves them.";
const OWN_KEPT: &str =
    "Your own files. An upgrade keeps them, but \"Force reinstall\" deletes the whole folder.";
const OWN_OVERWRITTEN: &str = "The release has a file of the same name, and overwrites yours.";

/// The core, or a pack that the installer copied.
struct Installed {
    folder: Utf8PathBuf,
    record: Node,
    hashes: BTreeMap<Utf8PathBuf, String>,
}

impl Query for Installed {
    type Value = Option<Arc<Self>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let record = yaml::parse(&files::text(snapshot, &snapshot.first_file(folder, &MANIFEST)?));
        let mut hashes = manifest::files(snapshot, folder);
        hashes.retain(|path, hash| path.starts_with(folder) && !hash.is_empty());
        (!hashes.is_empty())
            .then(|| Arc::new(Self { folder: folder.to_owned(), record: record.root, hashes }))
    }
}

impl Installed {
    fn at(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Arc<Self>> {
        snapshot.get::<Self>(folder)
    }

    fn all_in(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Arc<Self>> {
        let roots = Root::all_in(snapshot, project);
        roots.iter().filter_map(|root| Self::at(snapshot, &root.folder)).collect()
    }

    fn is_core(&self) -> bool {
        self.folder.ends_with(CORE)
    }

    /// The core's manifest lists all that lay in the folder at the last upgrade, the team's too.
    fn is_stock(&self, path: &Utf8Path) -> bool {
        let name = stem(path.file_name().unwrap_or_default());
        let is_shipped = match path.parent().and_then(Utf8Path::file_name).and_then(Folder::named) {
            Some(Folder::Teams) => {
                ["team-all", "team-fullstack", "team-ide-minimal", "team-no-ui"].contains(&name)
            }
            Some(folder) => lookup::stock_names(folder).any(|it| it == name),
            None => name == "core-config" || release::GUIDES.iter().any(|it| path.ends_with(it)),
        };
        let is_starter = self.record.get("installed_by").is_some();
        self.hashes.contains_key(path) && (is_shipped || is_starter || !self.is_core())
    }

    fn survey(&self, snapshot: &Snapshot, release: Option<&Release>, items: &mut Vec<Item>) {
        let release =
            release.filter(|it| it.files.keys().any(|path| path.starts_with(&self.folder)));
        let project = self.folder.parent().unwrap_or(&self.folder);
        let is_written = |path: &Utf8Path| match release {
            Some(release) => release.files.contains_key(path),
            None => self.is_stock(path),
        };
        let deleted = self.hashes.keys().filter(|path| is_written(path));
        items.extend(deleted.filter_map(|path| files::deleted(snapshot, project, path, release)));
        for path in files::below(snapshot, &self.folder) {
            let own = |fate, message| Some(Item::new(RiskKind::Own, fate, &path, message));
            let is_released =
                |release: &Release| release.files.get(&path) == Some(&files::text(snapshot, &path));
            items.extend(if MANIFEST.iter().any(|it| path.ends_with(it)) {
                None
            } else if files::is_backup(&path) {
                Some(files::backup(&path))
            } else if is_written(&path) && self.hashes.contains_key(&path) {
                self.edited(snapshot, &path, release)
            } else if self.is_stock(&path) {
                Some(Item::new(RiskKind::Leftover, Fate::Kept, &path, RETIRED))
            } else if !is_written(&path) {
                own(Fate::Kept, OWN_KEPT)
            } else if release.is_some_and(is_released) {
                None
            } else {
                own(Fate::Lost, OWN_OVERWRITTEN)
            });
        }
    }

    fn edited(
        &self,
        snapshot: &Snapshot,
        path: &Utf8Path,
        release: Option<&Release>,
    ) -> Option<Item> {
        let hash = self.hashes.get(path)?;
        let item = |fate, message| Item::new(RiskKind::Edited, fate, path, message);
        let is_config = self.is_core() && CORE_CONFIG.iter().any(|it| path.ends_with(it));
        if files::is_intact(snapshot, path, hash) {
            let is_reset = is_config && declines_sharding(&files::text(snapshot, path));
            return is_reset.then(|| item(Fate::Lost, SHARDING_RESET));
        }
        let mut item = if self.is_core() {
            item(Fate::BackedUp, CORE_EDITED)
        } else {
            item(Fate::Lost, PACK_EDITED)
        };
        // The installer reformats the configuration before it takes the hash.
        if !is_config {
            item.upstream = release.and_then(|it| it.upstream(path, hash));
        }
        Some(item)
    }
}

fn declines_sharding(config: &str) -> bool {
    let root = yaml::parse(config).root;
    let answers = [["prd", "prdSharded"], ["architecture", "architectureSharded"]];
    answers.iter().any(|keys| root.at(keys).and_then(Node::boolean) == Some(false))
}

/// `None` if the project has no install of this generation.
pub fn survey(
    snapshot: &Snapshot,
    project: &Utf8Path,
    release: Option<&Release>,
) -> Option<Survey> {
    let (installed, core) = (Installed::all_in(snapshot, project), project.join(CORE));
    let mut survey = Survey { has_manifest: !installed.is_empty(), ..Survey::default() };
    match installed.iter().find(|it| it.is_core()) {
        // The starter's version is Callsheet's, and no release of BMad.
        Some(core) if core.record.text_at(&["installed_by"]) == Some("callsheet") => {}
        Some(core) => survey.version = core.record.text_at(&["version"]).map(str::to_owned),
        None if snapshot.is_folder(&core) => survey.notes.push(no_manifest(&core)),
        None if installed.is_empty() => return None,
        None => {}
    }
    for root in &installed {
        root.survey(snapshot, release, &mut survey.items);
        survey.items.extend(commands::survey(snapshot, project, root));
    }
    survey.items.extend(doubled_yml(snapshot, project));
    Some(survey)
}

/// The installer's clean-up searches the whole project, but for its hidden folders.
fn doubled_yml(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Item> {
    let is_doubled = |path: &&Utf8PathBuf| {
        path.extension() == Some("yml")
            && snapshot.is_file(&path.with_extension("yaml"))
            && path.strip_prefix(project).is_ok_and(|it| !it.iter().any(|it| it.starts_with('.')))
    };
    let message =
        "The installer deletes every .yml file that has a .yaml beside it, with no backup.";
    let all = snapshot.files_under(project);
    all.paths
        .iter()
        .filter(is_doubled)
        .map(|it| Item::new(RiskKind::Own, Fate::Lost, it, message))
        .collect()
}

/// What an editor says in a file that differs from the manifest, if it is at risk.
pub fn notice(snapshot: &Snapshot, document: &Document) -> Option<String> {
    let installed = Installed::at(snapshot, &root_of(snapshot, document)?.folder)?;
    let advice = if CORE_CONFIG.contains(&document.file_name()) {
        "copy your settings back afterwards"
    } else {
        "`callsheet new` starts an agent or a task that it leaves alone"
    };
    let message = format!("this stock file is edited, and an upgrade will replace it; {advice}");
    installed.is_stock(&document.path).then_some(message)
}
