//! What a project knows about itself, for placeholders.

use camino::Utf8Path;

use crate::method::{v4, v6};
use crate::project::{Snapshot, paths};

const PLANNING_ARTIFACTS: &str = "_bmad-output/planning-artifacts";

/// Of two values for one key, the first counts.
pub fn of(snapshot: &Snapshot, project: &Utf8Path) -> Vec<(String, String)> {
    let mut values = v6::templates::values(snapshot, project);
    values.extend(v4::templates::values(snapshot, project));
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
