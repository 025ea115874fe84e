//! The install as a release would leave it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;
use toml_edit::{DocumentMut, Table};

use super::source::Source;
use super::{Install, generated, modules, stranded};
use crate::method::bmod::{self, Retired};
use crate::method::survey::{Release, files};
use crate::method::v6::catalog::Catalog;
use crate::method::v6::{SKILL_FILE, renames};
use crate::project::{Snapshot, paths, stock};
use crate::syntax::data::Node;

static FORWARD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^description:.*?[Dd]eprecated.*?(bmad-[a-z0-9-]+)").expect("a valid pattern")
});

pub fn read(snapshot: &Snapshot, project: &Utf8Path, top: &Utf8Path) -> Option<Release> {
    let (install, mut source) = (Install::of(snapshot, project)?, Source::at(snapshot, top)?);
    let modules = install.modules();
    let is_wanted = |code: &str| modules.is_empty() || modules.contains(code) || code == "scripts";
    source.folders.retain(|code, _| is_wanted(code));
    source.skills.retain(|id, _| source.module_of.get(id).is_none_or(|it| is_wanted(it)));
    let retired = bmod::retired(snapshot, source.skills.values().map(|it| &**it));
    let mut renamed = renamed(&install, &source);
    for (id, fate) in retired {
        match fate {
            Retired::Renamed(new) => renamed.insert(id.clone(), new),
            Retired::Removed => renamed.remove(&id),
        };
        source.removals.insert(id);
    }
    decline_shims(&install, &mut source);

    let mut release = Release { version: source.version.clone(), renamed, ..Release::default() };
    replace_modules(&install, &source, &mut release);
    replace_skills(&install, &source, &mut release);
    replace_roster(&install, &source, &mut release);
    // These stay on disk, but the release reads them no more than if they were gone.
    let unread = stranded::overrides(&install, &release);
    release.removed.extend(unread.into_iter().map(|(path, _)| path));
    let others = modules.iter().filter(|it| !source.folders.contains_key(**it));
    // A release of packaged skills replaces no module's folder.
    if !source.folders.is_empty() {
        release.beyond = others.map(|it| install.folder.join(it)).collect();
    }
    Some(release)
}

/// By the release's shims, or else by BMad's history.
fn renamed(install: &Install, source: &Source) -> BTreeMap<String, String> {
    let catalog = Catalog::installed(install.snapshot, &install.folder);
    let old = catalog
        .skills(install.snapshot)
        .map(|(id, _)| id)
        .chain(catalog.commands.keys().map(|it| &**it));
    let exists = |id: &str| source.skills.contains_key(id);
    let successor = |id: &str| match source.skills.get(id) {
        Some(skill) => {
            let text = files::text(install.snapshot, &skill.join(SKILL_FILE));
            FORWARD.captures(&text).map(|it| it[1].to_owned()).filter(|it| exists(it))
        }
        None => match renames::fate(id, &exists)? {
            renames::Fate::Renamed(new) => Some(new),
            renames::Fate::Removed => None,
        },
    };
    old.filter_map(|id| Some((id.to_owned(), successor(id)?))).collect()
}

/// Shims are installed if the team chose them, or else if one stands in for an installed skill.
fn decline_shims(install: &Install, source: &mut Source) {
    let is_shim = |skill: &Utf8Path| {
        let text = files::text(install.snapshot, &skill.join(SKILL_FILE));
        text.lines().any(|it| it.trim() == "lifecycle: shim")
    };
    let installed = install.skills();
    let is_needed =
        || source.skills.iter().any(|(id, skill)| installed.contains_key(&**id) && is_shim(skill));
    let chosen = install.record.at(&["installation", "installShims"]).and_then(Node::boolean);
    if !chosen.unwrap_or_else(is_needed) {
        source.skills.retain(|_, skill| !is_shim(skill));
    }
}

fn replace_modules(install: &Install, source: &Source, release: &mut Release) {
    let snapshot = install.snapshot;
    let listed: BTreeSet<_> =
        install.manifest.files().map(|(it, _)| paths::join(&install.folder, it)).collect();
    let keeps_skills = source.version.as_deref().is_some_and(super::install::clears_tool_folders);
    for (name, from) in &source.folders {
        let to = install.folder.join(name);
        let is_gone = |path: &Utf8PathBuf| {
            (listed.contains(path) || !modules::is_restored(install, path))
                && !generated::is_generated(install, path)
        };
        release.removed.extend(files::below(snapshot, &to).into_iter().filter(is_gone));
        for file in files::below(snapshot, from) {
            let is_moved = || {
                file.ancestors()
                    .skip(1)
                    .take_while(|it| it != from)
                    .any(|it| snapshot.is_file(&it.join(SKILL_FILE)))
            };
            let below = paths::relative(&file, from);
            if let Some(agent) = below.strip_suffix(".agent.yaml") {
                // What the installer would compile is taken to be what it compiled before.
                let compiled = paths::join(&to, format!("{agent}.md"));
                release.files.insert(compiled.clone(), files::text(snapshot, &compiled));
            } else if !matches!(&*below, "module.yaml" | "config.yaml")
                && (keeps_skills || !is_moved())
            {
                release.files.insert(paths::join(&to, below), files::text(snapshot, &file));
            }
        }
    }
}

/// It also writes the manifest anew, so that a retired file does not seem to have been deleted.
fn replace_skills(install: &Install, source: &Source, release: &mut Release) {
    let snapshot = install.snapshot;
    let is_replaced =
        |listed: &str| listed.split('/').next().is_some_and(|it| source.folders.contains_key(it));
    let old =
        install.skills().into_iter().filter(|(_, listed)| is_replaced(listed)).map(|(id, _)| id);
    let gone: Vec<_> =
        old.chain(source.skills.keys().chain(&source.removals).map(|it| &**it)).collect();
    let mut manifest = String::from("path,hash\n");
    let mut record = |path: &str, hash: &str| _ = writeln!(manifest, "\"{path}\",{hash}");
    install
        .manifest
        .files()
        .filter(|(path, _)| !is_replaced(path))
        .for_each(|(path, hash)| record(path, hash));
    for shelf in install.shelves_to_be() {
        release.removed.extend(gone.iter().map(|id| shelf.join(id)));
        for (id, skill) in &source.skills {
            for file in files::below(snapshot, skill) {
                let (below, text) = (
                    format!("{id}/{}", paths::relative(&file, skill)),
                    files::text(snapshot, &file),
                );
                record(&format!("core/{below}"), &stock::sha256(text.as_bytes()));
                release.files.insert(paths::join(&shelf, below), text);
            }
        }
    }
    release.files.insert(paths::join(&install.folder, "_config/files-manifest.csv"), manifest);
}

fn replace_roster(install: &Install, source: &Source, release: &mut Release) -> Option<()> {
    let path = install.folder.join("config.toml");
    let saved = install.snapshot.saved_source(&path).ok();
    let saved = saved.filter(|saved| crate::syntax::toml::too_deep(&saved.text).is_none())?;
    let mut config: DocumentMut = saved.text.parse().ok()?;
    let agents = config.get_mut("agents")?.as_table_mut()?;
    let is_replaced = |module: &str| source.folders.contains_key(module);
    agents.retain(|_, agent| {
        !agent.get("module").and_then(|it| it.as_str()).is_some_and(is_replaced)
    });
    for (code, module, fields) in source.roster.iter().filter(|it| is_replaced(&it.1)) {
        let fields = fields.entries().iter().filter_map(|it| Some((it.name(), it.value.text()?)));
        let table: Table =
            fields.filter(|it| it.0 != "code").chain([("module", &**module)]).collect();
        agents.insert(code, table.into());
    }
    release.files.insert(path, config.to_string());
    Some(())
}
