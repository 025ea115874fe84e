//! What a v6 file's place and name say of where it came from.

use camino::Utf8Path;

use super::leftovers::Leftovers;
use super::{SKILL_FILE, Scope, V6File, copies, kinds, manifest};
use crate::method::removed::Removed;
use crate::method::shipped;
use crate::project::{FileInfo, Origin, Query, Snapshot, paths};

pub fn of(snapshot: &Snapshot, kind: V6File, place: &FileInfo, path: &Utf8Path) -> Origin {
    let (folder, name) = paths::split(path).unwrap_or((path, ""));
    let scope = Scope::of(snapshot, folder);
    let is_configuration = matches!(kind, V6File::Config | V6File::Manifest)
        || name == "config.yaml" && scope.module.as_deref() == Some(folder);
    let unit = scope.skill.as_ref().or(scope.workflow.as_ref()).and_then(|it| it.file_name());
    if Leftovers::around(snapshot, &scope).is_some_and(|it| it.holds(&scope, path)) {
        Origin::Leftover
    } else if scope.in_install && is_configuration {
        Origin::Configuration
    } else if kind == V6File::Catalog && name.ends_with("-manifest.csv")
        || unit.is_none_or(shipped::has_name) && is_in_vendored_source(snapshot, &scope)
    {
        Origin::Vendored
    } else if scope.skill.as_ref().is_some_and(|skill| snapshot.get::<IsForeign>(skill)) {
        Origin::Foreign
    } else if (scope.in_install || scope.in_tool) && has_shipped_name(snapshot, place, unit, name) {
        Origin::Shipped
    } else {
        Origin::Team
    }
}

/// A file goes by the name of its skill or its workflow, if it has one.
fn has_shipped_name(snapshot: &Snapshot, place: &FileInfo, unit: Option<&str>, name: &str) -> bool {
    let is_of_official_module = || place.root.file_name().is_some_and(shipped::is_module);
    // The installer merges the help of its modules into one file.
    let is_merged =
        || snapshot.is_file(&place.root.with_file_name("_config").join("bmad-help.csv"));
    match unit {
        Some(unit) => shipped::has_name(unit),
        None if name == "bmad-help.csv" => true,
        None if name == "module-help.csv" => is_of_official_module() && is_merged(),
        None if name == "default-party.csv" => is_of_official_module(),
        None => is_of_official_module() && name.split('.').next().is_some_and(shipped::has_name),
    }
}

fn is_in_vendored_source(snapshot: &Snapshot, scope: &Scope) -> bool {
    let Some(source) = scope.source.as_deref() else { return false };
    let cores = ["core", "core-skills", "bmod-core-tools"];
    cores.iter().any(|core| snapshot.is_folder(&source.join(core)))
        && source.parent().is_some_and(|top| shipped::is_vendored(snapshot, top))
}

/// Whether a skill has nothing of BMad's in it.
struct IsForeign;

impl Query for IsForeign {
    type Value = bool;
    const CUTOFF: crate::project::Cutoff<bool> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, skill: &Utf8Path) -> bool {
        let scope = Scope::of(snapshot, skill);
        let speaks_of_bmad = |text: String| {
            ["bmad", "{project-root}", "{skill-root}"].iter().any(|it| text.contains(it))
        };
        !scope.in_install
            && !kinds::has_signs_of_bmad(snapshot, &scope, skill)
            && !skill.file_name().is_some_and(shipped::has_name)
            && !snapshot
                .source(&skill.join(SKILL_FILE))
                .is_ok_and(|it| speaks_of_bmad(it.text.to_lowercase()))
    }
}

pub fn is_disturbed(snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> bool {
    let scope = Scope::of(snapshot, path.parent().unwrap_or(path));
    if Leftovers::around(snapshot, &scope).is_some_and(|it| it.holds(&scope, path)) {
        return false;
    }
    let count = |skill: &Utf8Path| snapshot.files_under(skill).paths.len();
    let copies_differ =
        || copies::of_skill(snapshot, &place.root).iter().any(|it| count(it) != count(&place.root));
    // The team's configuration can make a rendered setting ambiguous.
    let is_rendered = || snapshot.source(path).is_ok_and(|it| it.text.contains("{{."));
    scope
        .install
        .as_ref()
        .is_some_and(|it| snapshot.get::<RemovedFrom>(it).may_be_named_in(snapshot, path))
        || path.ends_with(SKILL_FILE) && copies_differ()
        || scope.skill.is_some() && is_rendered()
}

struct RemovedFrom;

impl Query for RemovedFrom {
    type Value = Removed;

    fn compute(snapshot: &Snapshot, install: &Utf8Path) -> Removed {
        let listed = manifest::expected_files(snapshot, install).into_iter();
        Removed::among(snapshot, install.parent().unwrap_or(install), listed)
    }
}
