//! What served an agent or a workflow of 6.0, and outlives it.

use camino::Utf8PathBuf;

use super::Install;
use super::install::clears_tool_folders;
use crate::method::survey::{Fate, Item, Release, RiskKind, files};
use crate::method::v6::catalog::Catalog;
use crate::project::paths;
use crate::syntax::yaml;

pub fn by(install: &Install, release: &Release) -> Vec<Item> {
    let (snapshot, mut items) = (install.snapshot, Vec::new());
    for (path, id) in overrides(install, release) {
        // The installer writes a blank one for each agent.
        let mut is_used = false;
        let root = yaml::parse(&files::text(snapshot, &path)).root;
        root.walk(&mut |_, node| is_used |= node.text().is_some_and(|it| !it.is_empty()));
        if is_used {
            let new_name = release.renamed.get(&id).cloned();
            let advice =
                new_name.as_ref().map(|it| format!("; move its settings to `custom/{it}.toml`"));
            let message = format!(
                "this file is never read: the release has no such agent{}",
                advice.unwrap_or_default()
            );
            items.push(Item {
                new_name,
                ..Item::new(RiskKind::Reference, Fate::Broken, &path, message)
            });
        }
    }
    if release.version.as_deref().is_some_and(clears_tool_folders) {
        return items;
    }
    for command in Catalog::installed(snapshot, &install.folder).commands.values() {
        let Some(document) = snapshot.document(command).filter(|it| !release.deletes(&it.path))
        else {
            continue;
        };
        let mut is_dead = false;
        snapshot.each_found(&document, |_, found| is_dead |= release.deletes(&found.location.path));
        if is_dead {
            items.push(files::left_dead(command));
        }
    }
    items
}

/// Each `*.customize.yaml` whose agent the release deletes, with that agent's id.
pub fn overrides(install: &Install, release: &Release) -> Vec<(Utf8PathBuf, String)> {
    let id_if_stranded = |name: &str| {
        let (module, agent) = name.strip_suffix(".customize.yaml")?.split_once('-')?;
        let agents = install.folder.join(module).join("agents");
        let compiled =
            [agents.clone(), agents.join(agent)].map(|it| it.join(format!("{agent}.md")));
        compiled
            .iter()
            .any(|it| release.deletes(it))
            .then(|| format!("bmad-agent-{module}-{agent}"))
    };
    let folders = ["_config/agents", "_cfg/agents"].map(|it| paths::join(&install.folder, it));
    let all = folders.iter().flat_map(|it| files::below(install.snapshot, it));
    all.filter_map(|path| Some((path.clone(), id_if_stranded(path.file_name()?)?))).collect()
}
