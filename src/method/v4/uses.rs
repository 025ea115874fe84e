//! What a v4 file uses, and what may use it.

use camino::Utf8PathBuf;

use super::kinds::{Folder, folder_of};
use super::references::Named;
use super::{Root, root_of};
use crate::project::{Document, Snapshot};
use crate::syntax::paths::stem;

/// The files that an agent lists for loading on demand.
pub fn dependencies(snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
    let mut paths = Vec::new();
    snapshot.each_found(document, |reference, found| {
        if Named::is_dependency(reference) {
            paths.push(found.location.path.clone());
        }
    });
    paths
}

/// The agents that a team of the core includes with `*`.
pub fn implied_agents(snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
    let has_all = folder_of(document).is_some()
        && document.facts.root().items_at(&["agents"]).iter().any(|it| it.text() == Some("*"));
    let root = root_of(snapshot, document).filter(|root| has_all && !root.is_pack);
    let agents = root.into_iter().flat_map(|root| root.files(snapshot, Folder::Agents));
    agents.filter(|(name, _)| stem(name) != "bmad-master").map(|(_, path)| path).collect()
}

/// The roots whose files could use `document`, if it is there only to be used.
pub fn users_within(snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
    let is_passive = |folder| !matches!(folder, Folder::Agents | Folder::Teams | Folder::Workflows);
    if !folder_of(document).is_some_and(is_passive) {
        return Vec::new();
    }
    let Some(root) = root_of(snapshot, document) else { return Vec::new() };
    // Its own root comes first, which is where nearly every use is found.
    let others = Root::all_in(snapshot, &root.project).into_iter();
    let others = others.filter(|other| other.search[1..].contains(&root.folder));
    std::iter::once(root.folder.clone()).chain(others.map(|it| it.folder.clone())).collect()
}
