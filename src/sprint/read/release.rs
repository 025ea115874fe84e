//! What the project's own release of BMad has to work with.

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::Snapshot;
use crate::sprint::facts::story::field;

/// The folder of an installed skill, in any tool's folder.
fn skill_folder(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> Option<Utf8PathBuf> {
    let listing = snapshot.listing(project);
    let tools = listing
        .folders()
        .filter(|it| it.starts_with('.'))
        .map(|tool| project.join(tool).join("skills"));
    tools
        .filter(|skills| snapshot.is_folder(skills))
        .map(|skills| skills.join(name))
        .find(|it| snapshot.is_folder(it))
}

/// Tools' folders are often not committed, and the installer's manifest then still tells.
fn manifest_row(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> Option<String> {
    let manifest = snapshot.source(&project.join("_bmad/_config/skill-manifest.csv")).ok()?;
    let is_it = |row: &&str| row.split(',').next().is_some_and(|id| id.trim_matches('"') == name);
    manifest.text.lines().find(is_it).map(str::to_owned)
}

pub fn has_skill(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> bool {
    skill_folder(snapshot, project, name).is_some()
        || manifest_row(snapshot, project, name).is_some()
}

/// Whether a skill's description says that it is kept only for those who still use it.
pub fn is_deprecated(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> bool {
    let file = skill_folder(snapshot, project, name)
        .and_then(|it| snapshot.source(&it.join("SKILL.md")).ok());
    let description = file.and_then(|it| Some(it.text[field(&it.text, "description")?].to_owned()));
    description
        .or_else(|| manifest_row(snapshot, project, name))
        .is_some_and(|it| it.contains("Deprecated:"))
}

/// Whether `sprint_plan.py` is here, which reads a tracker more strictly than a model does.
pub fn has_sprint_script(snapshot: &Snapshot, project: &Utf8Path) -> bool {
    let skill = skill_folder(snapshot, project, "bmad-sprint-planning");
    skill.is_some_and(|folder| snapshot.is_file(&folder.join("scripts/sprint_plan.py")))
}

/// Whether a tool has a slash command of that name, as the installer of 6.0 writes them.
pub fn has_command(snapshot: &Snapshot, project: &Utf8Path, name: &str) -> bool {
    let listing = snapshot.listing(project);
    let mut tools = listing.folders().filter(|it| it.starts_with('.'));
    tools.any(|tool| snapshot.is_file(&project.join(format!("{tool}/commands/{name}.md"))))
}
