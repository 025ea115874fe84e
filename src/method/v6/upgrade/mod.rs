//! What v6's installer does on an upgrade. It deletes each module's folder and each of its skills
//! in the tools' folders, and copies back only some of what it found in `_bmad/`.

mod generated;
mod install;
mod modules;
mod release;
mod rescue;
mod skills;
mod source;
mod stranded;

use camino::Utf8Path;

pub use self::install::Install;
pub use self::release::read as release;
pub use self::rescue::rescue;
use super::leftovers::{Leftovers, Remains};
use super::{DEFAULTS_FILE, Scope, V6File, kind_of};
use crate::method::survey::{Fate, Item, Release, RiskKind, Survey, no_manifest};
use crate::project::{Document, Snapshot};

/// `None` if the project has no install of this generation.
pub fn survey(
    snapshot: &Snapshot,
    project: &Utf8Path,
    release: Option<&Release>,
) -> Option<Survey> {
    let install = Install::of(snapshot, project)?;
    let has_manifest = install.manifest.files().any(|(_, hash)| !hash.is_empty());
    let mut survey = Survey { version: install.version(), has_manifest, ..Survey::default() };
    if has_manifest {
        modules::survey(&install, release, &mut survey);
        skills::survey(&install, release, &mut survey);
    } else {
        survey.notes.push(no_manifest(&install.folder));
    }
    for leftover in &snapshot.get::<Leftovers>(&install.folder).0 {
        let message = match leftover.remains {
            Remains::Install => "The folder of an earlier install. Nothing reads it.",
            Remains::Layout => {
                "Agents and workflows of an earlier install. Skills have replaced them."
            }
            Remains::Wrappers => "Commands for files that are gone. The installer leaves them.",
            Remains::Skills => "Old skills of a tool that the installer no longer sets up.",
        };
        let items =
            leftover.paths.iter().map(|it| Item::new(RiskKind::Leftover, Fate::Kept, it, message));
        survey.items.extend(items);
    }
    if let Some(release) = release {
        survey.items.extend(stranded::by(&install, release));
        let others: Vec<_> = release.beyond.iter().filter_map(|it| it.file_name()).collect();
        if !others.is_empty() {
            survey.notes.push(format!(
                "the release does not hold these modules, so their changes are not judged: {}",
                others.join(", ")
            ));
        }
        if release.version.as_deref().is_some_and(install::clears_tool_folders) {
            let note = "this release's installer also deletes whatever starts with `bmad` in the tools' folders, yours too";
            survey.notes.push(note.to_owned());
        }
    }
    Some(survey)
}

/// What an editor says in a file that differs from the manifest, if it is at risk.
pub fn notice(snapshot: &Snapshot, document: &Document) -> Option<String> {
    kind_of(document)?;
    let scope = Scope::of(snapshot, document.folder());
    let install = Install::of(snapshot, scope.project()?)?;
    let custom = format!("{}/custom", install.folder.file_name()?);
    let customizable = scope.skill.as_ref().filter(|it| snapshot.is_file(&it.join(DEFAULTS_FILE)));
    let advice = match customizable.and_then(|it| it.file_name()) {
        Some(id) if document.is(V6File::Defaults) => {
            format!("; keep the edit in {custom}/{id}.toml")
        }
        Some(id) => format!("; {custom}/{id}.toml can add facts and steps that last"),
        None if generated::is_generated(&install, &document.path) => {
            let item =
                generated::edited(&install, &document.path).filter(|it| it.fate.is_harm())?;
            return Some(item.message);
        }
        None => String::new(),
    };
    Some(format!("this stock file is edited, and an upgrade will replace it{advice}"))
}
