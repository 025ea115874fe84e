//! The templates of skills and workflows, for create-doc.

use camino::{Utf8Path, Utf8PathBuf};

use super::scope::install_in;
use super::{V6File, config_text, skills};
use crate::project::{FileInfo, Snapshot};

/// Where a skill or a workflow keeps templates, if not beside itself.
const SUBFOLDERS: [&str; 4] = ["templates", "assets", "references", "data"];

const KEYS: [&str; 8] = [
    "project_name",
    "user_name",
    "communication_language",
    "document_output_language",
    "output_folder",
    "planning_artifacts",
    "implementation_artifacts",
    "project_knowledge",
];

pub fn holds(place: &FileInfo, path: &Utf8Path) -> bool {
    place.of_kind::<V6File>().is_some() && is_template(path)
}

fn is_template(path: &Utf8Path) -> bool {
    let in_templates = path.parent().is_some_and(|folder| folder.ends_with("templates"));
    let is_named = path.file_stem().is_some_and(|stem| stem.ends_with("template"));
    path.extension() == Some("md") && (in_templates || is_named)
}

/// The templates in reach of `folder`, the nearest first, each after the folder that owns it.
pub fn in_reach(snapshot: &Snapshot, folder: &Utf8Path) -> Vec<(Utf8PathBuf, Utf8PathBuf)> {
    let project = snapshot.project_of(folder).unwrap_or_else(|| folder.to_owned());
    let skills = skills(snapshot, folder);
    let homes = skills.iter().filter_map(|(_, file)| Some(file.parent()?.to_owned()));
    let mut templates = Vec::new();
    // 6.0 keeps its templates beside its workflows.
    for home in homes.chain(install_in(snapshot, &project)).filter(|home| snapshot.is_folder(home))
    {
        for path in snapshot.files_under(&home).paths.iter().filter(|path| is_template(path)) {
            let is_owner = |it: &&Utf8Path| !SUBFOLDERS.iter().any(|name| it.ends_with(name));
            let owner = path.ancestors().skip(1).find(is_owner).unwrap_or(&home);
            templates.push((owner.to_owned(), path.clone()));
        }
    }
    templates
}

pub fn values(snapshot: &Snapshot, project: &Utf8Path) -> Vec<(String, String)> {
    let configured = |key: &str| Some((key.to_owned(), config_text(snapshot, project, key)?));
    KEYS.into_iter().filter_map(configured).filter(|(_, value)| !value.is_empty()).collect()
}
