//! What a project knows about itself, for placeholders.

use camino::Utf8Path;

use crate::project::v4::Root;
use crate::project::{Snapshot, paths, v6};

const PLANNING_ARTIFACTS: &str = "_bmad-output/planning-artifacts";

const V6_KEYS: [&str; 8] = [
    "project_name",
    "user_name",
    "communication_language",
    "document_output_language",
    "output_folder",
    "planning_artifacts",
    "implementation_artifacts",
    "project_knowledge",
];

/// Of two values for one key, the first counts.
pub fn of(snapshot: &Snapshot, project: &Utf8Path) -> Vec<(String, String)> {
    let configured = |key: &str| Some((key.to_owned(), v6::config_text(snapshot, project, key)?));
    let mut values: Vec<_> = V6_KEYS.into_iter().filter_map(configured).collect();
    values.retain(|(_, value)| !value.is_empty());
    values.extend(v4_paths(snapshot, project));
    let prd = values.iter().find(|(key, _)| key == "prdFile").map(|it| paths::join(project, &it.1));
    let planning = match prd.as_deref().and_then(Utf8Path::parent) {
        _ if snapshot.is_folder(&project.join(PLANNING_ARTIFACTS)) => PLANNING_ARTIFACTS.to_owned(),
        Some(folder) => paths::relative(folder, project),
        None => "docs".to_owned(),
    };
    let today = jiff::ZonedDateTime::now().date().to_string();
    let defaults = [
        ("date", today.clone()),
        ("current_date", today),
        ("project_name", project.file_name().unwrap_or_default().to_owned()),
        ("project-root", ".".to_owned()),
        ("planning_artifacts", planning),
        ("qa.qaLocation", "docs/qa".to_owned()),
    ];
    values.extend(defaults.map(|(key, value)| (key.to_owned(), value)));
    values
}

/// The paths in `core-config.yaml`, as `qa.qaLocation` and as `qaLocation`.
fn v4_paths(snapshot: &Snapshot, project: &Utf8Path) -> Vec<(String, String)> {
    let mut values = Vec::new();
    let config = Root::nearest(snapshot, project).and_then(|root| root.config(snapshot));
    let Some(config) = config.and_then(|path| snapshot.document(&path)) else { return values };
    config.facts.root().walk(&mut |keys, node| {
        if let (Some(key), Some(path)) = (keys.last(), node.string())
            && ["File", "Location", "Log"].iter().any(|suffix| key.ends_with(suffix))
        {
            values.extend([keys.join("."), (*key).to_owned()].map(|key| (key, path.to_owned())));
        }
    });
    values
}
