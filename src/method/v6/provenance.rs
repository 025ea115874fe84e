//! Whose a v6 file is.

use super::leftovers::Leftovers;
use super::skill_origin::SkillOrigin;
use super::{SKILL_FILE, Scope, V6File};
use crate::method::shipped;
use crate::project::stock::Provenance;
use crate::project::{Document, Snapshot};

pub fn of(snapshot: &Snapshot, document: &Document) -> Provenance {
    let scope = Scope::of(snapshot, document.folder());
    if Leftovers::around(snapshot, &scope).is_some_and(|it| it.holds(&scope, &document.path)) {
        return Provenance::Leftover;
    }
    let skill = scope.skill.as_ref().and_then(|it| it.file_name());
    let module = scope.module.as_ref().and_then(|it| it.file_name());
    let is_in_unpinned_module = scope.in_install && module.is_some_and(shipped::is_unpinned_module);
    match Provenance::recorded(snapshot, document) {
        Some(Provenance::Altered)
            if is_in_unpinned_module || skill.is_some_and(shipped::is_unpinned) =>
        {
            return Provenance::Presumed;
        }
        Some(recorded) => return recorded,
        None => {}
    }
    let is_index = document.is(V6File::Catalog) && document.file_name().ends_with("-manifest.csv");
    if is_index || is_wrapper(&scope) || is_vendored(snapshot, &scope) {
        return Provenance::Stock;
    }
    if !scope.in_install && !scope.in_tool {
        return Provenance::Team;
    }
    if SkillOrigin::around(snapshot, &scope) == SkillOrigin::ThirdParty {
        return Provenance::ThirdParty;
    }
    // The installer compiles agents, and records no hash for them.
    let is_compiled_agent =
        is_in_unpinned_module && document.path.iter().rev().take(3).any(|it| it == "agents");
    if is_compiled_agent
        || skill.is_some_and(|it| {
            shipped::has_name(it) || is_of_an_official_module(snapshot, &scope, it)
        })
    {
        Provenance::Presumed
    } else {
        Provenance::Altered
    }
}

/// A module may have gained the skill since the table of names was made.
fn is_of_an_official_module(snapshot: &Snapshot, scope: &Scope, skill: &str) -> bool {
    let index = scope
        .install
        .as_ref()
        .and_then(|it| snapshot.saved_source(&it.join("_config/skill-manifest.csv")).ok());
    let own_file = format!("/{skill}/{SKILL_FILE}");
    index.is_some_and(|index| {
        let mut paths =
            index.text.split(['"', ',', '\r', '\n']).filter(|it| it.ends_with(&own_file));
        paths.any(|it| it.split('/').nth(1).is_some_and(shipped::is_unpinned_module))
    })
}

/// Only the files by which a tool starts an agent or a workflow belong to no root.
pub fn is_wrapper(scope: &Scope) -> bool {
    scope.root().is_none()
}

fn is_vendored(snapshot: &Snapshot, scope: &Scope) -> bool {
    let Some(source) = scope.source.as_deref() else { return false };
    let has_core = ["core", "core-skills", "bmod-core-tools"]
        .iter()
        .any(|it| snapshot.is_folder(&source.join(it)));
    let is_official = || {
        let named = scope.skill.as_ref().or(scope.workflow.as_ref());
        named.and_then(|it| it.file_name()).is_none_or(shipped::has_name)
    };
    has_core
        && is_official()
        && source.parent().is_some_and(|top| shipped::is_vendored(snapshot, top))
}
