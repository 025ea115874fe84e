//! What `core-config.yaml` and the packs' `config.yaml` say about the team's documents.

use camino::{Utf8Path, Utf8PathBuf};

use super::Root;
use super::bundle::subject;
use crate::project::{Homes, Sharded, Snapshot, paths};
use crate::syntax::data::Node;
use crate::syntax::yaml;

pub fn add_homes(snapshot: &Snapshot, project: &Utf8Path, homes: &mut Homes) {
    let Some(nearest) = Root::nearest(snapshot, project) else { return };
    homes
        .resource_roots
        .extend(subject::roots(snapshot, project).iter().map(|it| it.folder.clone()));
    let read = |path: Utf8PathBuf| Some(yaml::parse(&snapshot.source(&path).ok()?.text).root);
    if nearest.project == project
        && let Some(config) = nearest.config(snapshot).and_then(read)
    {
        let path = |keys: &[&str]| config.text_at(keys).map(|it| paths::join(project, it));
        homes.stories = path(&["devStoryLocation"]);
        homes.quality = path(&["qa", "qaLocation"]);
        homes.epic_pattern = config.text_at(&["prd", "epicFilePattern"]).map(str::to_owned);
        let always = config.items_at(&["devLoadAlwaysFiles"]).iter().filter_map(Node::text);
        homes.always_loaded.extend(always.map(|it| paths::join(project, it)));
    }
    for root in Root::all_in(snapshot, project) {
        let own = snapshot.first_file(&root.folder, &["config.yaml", "config.yml"]);
        for config in root.config(snapshot).into_iter().chain(own).filter_map(read) {
            config.walk(&mut |_, map| homes.sharded.extend(sharded(map, project)));
        }
    }
}

/// `prdFile` with `prdShardedLocation`, and the like.
fn sharded(map: &Node, project: &Utf8Path) -> impl Iterator<Item = Sharded> {
    map.entries().iter().filter_map(move |entry| {
        let subject = entry.name().strip_suffix("ShardedLocation")?;
        let value = |suffix: &str| map.get(&format!("{subject}{suffix}"));
        let whole = ["File", "Location"].into_iter().find_map(|it| value(it)?.string())?;
        let folder = entry.value.string().filter(|it| !it.trim().is_empty())?;
        Some(Sharded {
            subject: subject.to_owned(),
            whole: paths::join(project, whole),
            folder: paths::join(project, folder),
            is_in_use: value("Sharded").and_then(Node::text) == Some("true"),
        })
    })
}
