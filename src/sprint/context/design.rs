//! Where the design is, for a story that does not say.

use camino::{Utf8Path, Utf8PathBuf};

use super::part::{Gathered, PartKind};
use crate::links::Folders;
use crate::project::{Homes, paths};
use crate::sprint::facts::Artifact;
use crate::sprint::model::{Sprint, Story};
use crate::sprint::read::{Catalog, classify};
use crate::sprint::store::Store;

/// Of all the architecture's files together.
const MAX_HEADINGS: usize = 100;

/// `epic-N-context.md`, which `bmad-build` compiles from the plans and loads in their place.
pub fn add_epic_context(to: &mut Gathered, store: &Store, sprint: &Sprint, story: &Story) {
    let Some(epic) = story.epic.map(|index| &sprint.epics[index].id) else { return };
    let name = format!("epic-{epic}-context.md");
    let mut folders = [story.path(), store.path.as_deref()].into_iter().flatten();
    if let Some(path) = folders.find_map(|it| to.snapshot.first_file(it.parent()?, &[&name])) {
        to.add(PartKind::ContextFile, &format!("The context of epic {epic}"), &path, None);
    }
}

/// Adds the architecture's headings, unless some of it is cited.
pub fn add_architecture(to: &mut Gathered) {
    let catalog = Catalog::of(to.snapshot, to.project);
    let all: Vec<_> = catalog.of_kind(Artifact::Architecture).collect();
    let is_cited = |path: &&Utf8PathBuf| {
        let path = paths::relative(path, to.project);
        to.parts.iter().any(|it| it.path == path && it.kind != PartKind::Requirement)
    };
    if all.iter().any(is_cited) {
        return;
    }
    let has_shards =
        |whole: &Utf8Path| all.iter().any(|it| it.starts_with(whole.with_extension("")));
    let loaded = &to.snapshot.get::<Homes>(to.project).always_loaded;
    let mut files = all.clone();
    files.retain(|it| !has_shards(it) && !it.ends_with("index.md"));
    // What lies outside the planning folder is then a copy, or describes the code as it was.
    let planning = &Folders::of(to.snapshot, to.project).planning;
    if files.iter().any(|it| it.starts_with(planning)) {
        files.retain(|it| it.starts_with(planning));
    }
    files.retain(|it| !loaded.contains(it));
    for document in files.iter().filter_map(|path| to.snapshot.document(path)) {
        to.add_outline(&document, MAX_HEADINGS / files.len());
    }
}

/// The PRD, the architecture and the UX design: each file, or the folder of its shards.
pub fn plans(from: &Gathered) -> Vec<String> {
    let catalog = Catalog::of(from.snapshot, from.project);
    let is_ux = |name: &str| {
        ["ux-", "ui-ux-", "front-end-spec", "DESIGN.md", "EXPERIENCE.md"]
            .iter()
            .any(|it| name.starts_with(it))
    };
    let plans = catalog.files.iter().filter(|(path, kind)| match kind {
        Artifact::Prd | Artifact::Architecture => true,
        Artifact::Note => {
            paths::relative(path, from.project).split('/').skip(1).any(is_ux)
                && !classify::is_archived(from.project, path)
        }
        _ => false,
    });
    let planning = &Folders::of(from.snapshot, from.project).planning;
    let is_sharded = |folder: &&Utf8Path| {
        !planning.starts_with(folder) && from.snapshot.is_file(&folder.join("index.md"))
    };
    let named = plans.map(|(path, _)| match path.parent().filter(is_sharded) {
        Some(folder) => paths::relative(folder, from.project) + "/",
        None => paths::relative(path, from.project),
    });
    let (mut named, home): (Vec<_>, _) = (named.collect(), paths::relative(planning, from.project));
    named.sort_by_key(|it| {
        (!it.starts_with(&home), it.trim_end_matches('/').matches('/').count(), it.clone())
    });
    named.dedup();
    named.truncate(12);
    named
}
