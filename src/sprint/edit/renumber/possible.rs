//! Whether a number is there to be changed, and the new one is free.

use anyhow::{Result, bail, ensure};
use camino::Utf8Path;

use super::Renumbering;
use super::scope::Scope;
use crate::language::Id;
use crate::links::Folders;
use crate::project::{Snapshot, paths};
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::{Planned, Sources, Tracked, readable};

/// A file that shows that the number is in use.
pub fn holder(snapshot: &Snapshot, sources: &Sources, id: Id, is_epic: bool) -> Option<String> {
    let (planned, tracked) = (Planned::of(snapshot, sources), Tracked::of(snapshot, sources));
    let holds = |it: Id| if is_epic { it.is_within(id) } else { it == id };
    let epic = planned.epics.get(&id).filter(|_| is_epic);
    // Outside the planning folder, what binds nobody is an old plan or a report.
    let planning = &Folders::of(snapshot, &sources.project).planning;
    let entries = planned.stories.values().chain(epic);
    let mut entries = entries.filter(|it| it.is_binding || it.document.path.starts_with(planning));
    let mut rows = tracked.rows.iter().chain(&tracked.buried);
    let is_tracked = rows.any(|it| (is_epic || it.role == Role::Story) && holds(it.id));
    let file =
        || sources.named_ids().filter(|it| holds(*it)).find_map(|it| sources.story(snapshot, it));
    let path = (entries
        .find(|it| holds(it.item.id) && !planned.foreign.contains(&it.document.path))
        .map(|it| it.document.path.clone()))
    .or_else(|| is_tracked.then(|| sources.key().to_owned()))
    .or_else(|| Some(file()?.document.path.clone()))
    .or_else(|| sources.gate(id).map(Utf8Path::to_owned))?;
    Some(paths::relative(&path, &sources.project))
}

pub fn ensure_possible(
    snapshot: &Snapshot,
    sources: &Sources,
    scope: &Scope,
    change: Renumbering,
) -> Result<()> {
    let (Renumbering { from, to, is_epic, is_whole, .. }, noun) = (change, change.noun());
    scope.kin.iter().try_for_each(|it| readable::ensure_sprint(snapshot, it))?;
    ensure!(holder(snapshot, sources, from, is_epic).is_some(), "there is no {noun} {from}");
    ensure!(from != to, "it is already {noun} {to}");
    let fits =
        if is_epic { to.depth() == from.depth() && !to.is_ticket() } else { to.can_be_a_story() };
    ensure!(fits, "{noun} {from} cannot become {to}: give a number of the same form");
    let (planned, tracked) = (Planned::of(snapshot, sources), Tracked::of(snapshot, sources));
    if !is_epic {
        ensure_unshared(snapshot, sources, from)?;
    }
    let known = planned
        .stories
        .keys()
        .copied()
        .chain(tracked.stories().map(|it| it.id))
        .chain(sources.named_ids());
    let parts = known
        .filter(|it| is_whole && it.parent() == Some(from))
        .filter_map(|it| it.moved(from, to));
    for id in [to].into_iter().chain(parts) {
        if let Some(path) = scope.kin.iter().find_map(|it| holder(snapshot, it, id, is_epic)) {
            bail!("{noun} {id} is taken, in {path}; renumber that one first");
        }
    }
    Ok(())
}

pub fn ensure_unshared(snapshot: &Snapshot, sources: &Sources, id: Id) -> Result<()> {
    let is_shared = Planned::of(snapshot, sources).namesakes.iter().any(|it| it.item.id == id)
        || sources.stories(snapshot, id).len() > 1;
    ensure!(
        !is_shared,
        "two stories have the id {id}, and a mention could mean either; give one another id by hand"
    );
    Ok(())
}
