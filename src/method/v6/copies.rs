//! One skill in several tool folders.

use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::Catalog;
use super::layers::override_paths;
use super::scope::{SKILL_FILE, Scope};
use crate::project::{Move, Snapshot, paths};

/// Every copy of the installed skill at `skill`, the reported one first.
pub fn of_skill(snapshot: &Snapshot, skill: &Utf8Path) -> Vec<Utf8PathBuf> {
    let scope = Scope::of(snapshot, skill);
    if scope.source.is_some() {
        return Vec::new();
    }
    let catalog = scope.install.as_ref().map(|install| Catalog::installed(snapshot, install));
    let Some((catalog, id)) = catalog.zip(skill.file_name()) else { return Vec::new() };
    catalog.copies(snapshot, id).into_iter().map(Utf8Path::to_owned).collect()
}

pub fn original(snapshot: &Snapshot, path: &Utf8Path, skill: &Utf8Path) -> Option<Utf8PathBuf> {
    let below = paths::below(path, skill)?;
    let copies = of_skill(snapshot, skill);
    let earlier = copies.iter().take_while(|copy| !paths::is_same(copy, skill));
    earlier
        .map(|copy| copy.join(below))
        .find(|twin| snapshot.is_file(twin) && snapshot.have_same_text(twin, path))
}

pub fn companions(snapshot: &Snapshot, moved: &Move) -> Vec<Move> {
    let is_folder = snapshot.is_folder(&moved.from);
    let Some(folder) = (if is_folder { Some(&*moved.from) } else { moved.from.parent() }) else {
        return Vec::new();
    };
    let scope = Scope::of(snapshot, folder);
    let Some(skill) = scope.skill.as_deref() else {
        return agent_override(snapshot, &scope, moved).into_iter().collect();
    };
    let is_whole = moved.from == skill;
    let stays =
        if is_whole { moved.to.parent() == skill.parent() } else { moved.to.starts_with(skill) };
    if !stays {
        return Vec::new();
    }
    let (from, to) = (paths::relative(&moved.from, skill), paths::relative(&moved.to, skill));
    let others = of_skill(snapshot, skill).into_iter().filter(|copy| copy != skill);
    let mut moves: Vec<Move> = others
        .map(|it| Move { from: paths::join(&it, &from), to: paths::join(&it, &to) })
        .collect();
    // An override belongs to the installed skill, not to its source.
    let is_named = |install: &&Utf8PathBuf| {
        let installed = Catalog::installed(snapshot, install);
        scope.source.is_none()
            || skill.file_name().is_some_and(|id| !installed.has_skill(snapshot, id))
    };
    if is_whole
        && moved.from != moved.to
        && let Some(install) = scope.install.as_ref().filter(is_named)
    {
        let [old, new] = [&moved.from, &moved.to]
            .map(|it| override_paths(install, it.file_name().unwrap_or(SKILL_FILE)));
        moves.extend(old.into_iter().zip(new).map(|(from, to)| Move { from, to }));
    }
    moves.retain(|it| snapshot.entry(&it.from).is_some());
    moves
}

/// The `<module>-<agent>.customize.yaml` of a compiled agent.
fn agent_override(snapshot: &Snapshot, scope: &Scope, moved: &Move) -> Option<Move> {
    let (install, module) = (scope.install.as_ref()?, scope.module.as_ref()?);
    let is_agent = scope.in_install && moved.from.starts_with(module.join("agents"));
    let named = |agent: &Utf8Path| {
        let name = format!(
            "{}-{}.customize.yaml",
            module.file_name()?,
            agent.file_name()?.strip_suffix(".md")?
        );
        Some(install.join("_config/agents").join(name))
    };
    let (from, to) = (named(&moved.from)?, named(&moved.to)?);
    (is_agent && from != to && snapshot.is_file(&from)).then_some(Move { from, to })
}
