//! Frees ids for new stories, by moving on those that follow as far as the first gap.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::names::Names;
use super::possible::ensure_unshared;
use super::scope::Scope;
use super::{Renumbering, is_an_epic};
use crate::language::{Id, Status};
use crate::project::Snapshot;
use crate::sprint::read::{Planned, Sources, Tracked, markdown, readable};
use crate::write::{Outcome, WouldOverwrite};

pub struct Room {
    /// At least one, in order.
    pub ids: Vec<Id>,
    change: Renumbering,
}

/// Every id in use, and each that one of them was split from.
pub fn taken(snapshot: &Snapshot, sources: &Sources) -> BTreeSet<Id> {
    let mut ids = Vec::new();
    for kin in Sources::all(snapshot, &sources.project).iter().filter(|it| sources.is_kin(it)) {
        let tracked = Tracked::of(snapshot, kin);
        ids.extend(tracked.rows.iter().chain(&tracked.buried).map(|it| it.id));
        ids.extend(kin.named_ids().filter(|&it| kin.story(snapshot, it).is_some()));
    }
    let planned = Planned::of(snapshot, sources);
    let own = planned.stories.values().filter(|it| !planned.foreign.contains(&it.document.path));
    ids.extend(own.map(|it| it.item.id));
    ids.into_iter().filter(|it| it.can_be_a_story()).flat_map(Id::lineage).collect()
}

/// The free ids with a letter that sort right after `id`.
fn lettered(taken: &BTreeSet<Id>, id: Id) -> impl Iterator<Item = Id> {
    id.lettered().filter(move |it| *it > id && !taken.contains(it))
}

impl Room {
    /// For `count` stories, the first of which is `first`.
    pub fn at(
        snapshot: &Snapshot,
        sources: &Sources,
        first: Id,
        count: usize,
        force: bool,
    ) -> Result<Self> {
        let taken = taken(snapshot, sources);
        let previous = taken.range(..first).next_back().filter(|it| it.shares_epic_with(first));
        let advice = |id: Option<&Id>| match id.and_then(|&it| lettered(&taken, it).next()) {
            Some(free) => format!("insert story {free}, which renumbers nothing"),
            None => "insert a story at a free id".to_owned(),
        };
        if !first.is_counted() {
            ensure!(!taken.contains(&first), "story {first} is taken; {}", advice(Some(&first)));
            return Ok(Self::free(vec![first]));
        }
        let (count, mut run) = (count as u32, 0);
        while let Some(next) = (run..run + count).find(|&it| taken.contains(&first.plus(it))) {
            run = next + 1;
        }
        let mut namesakes =
            (0..run).map(|it| first.plus(it)).filter(|&it| is_an_epic(snapshot, sources, it));
        let (to, namesake) = (first.plus(count), namesakes.next());
        if let Some((one, other)) = namesake.zip(namesakes.next()) {
            bail!("{one} and {other} are the numbers of epics too; {}", advice(previous));
        }
        let change = Renumbering { from: first, to, is_epic: false, is_whole: true, run, namesake };
        if !force && let Some((id, status)) = started(snapshot, sources, change) {
            let advice = advice(previous);
            bail!(WouldOverwrite(format!(
                "story {id} is `{status}`, and would be renumbered; you can {advice}"
            )));
        }
        Ok(Self { ids: (0..count).map(|it| first.plus(it)).collect(), change })
    }

    /// For `count` stories that follow `id`. A story with a letter, or a ticket, moves no other.
    pub fn after(
        snapshot: &Snapshot,
        sources: &Sources,
        id: Id,
        count: usize,
        force: bool,
    ) -> Result<Self> {
        if id.is_counted() {
            return Self::at(snapshot, sources, id.plus(1), count, force);
        }
        let taken = taken(snapshot, sources);
        let ids: Vec<_> = if id.is_ticket() {
            (1..).map(|it| id.plus(it)).filter(|it| !taken.contains(it)).take(count).collect()
        } else {
            lettered(&taken, id).take(count).collect()
        };
        ensure!(ids.len() == count, "too few letters are free after {id}");
        Ok(Self::free(ids))
    }

    /// An id right after `id` that no started work has to give up.
    pub fn id_after(snapshot: &Snapshot, sources: &Sources, id: Id) -> Option<Id> {
        match Self::after(snapshot, sources, id, 1, false) {
            Ok(room) => room.ids.first().copied(),
            Err(_) => lettered(&taken(snapshot, sources), id).next(),
        }
    }

    fn free(ids: Vec<Id>) -> Self {
        let change = Renumbering {
            from: ids[0],
            to: ids[0],
            is_epic: false,
            is_whole: true,
            run: 0,
            namesake: None,
        };
        Self { ids, change }
    }

    /// Also gives the story `retitled` its new title. The message starts in mid-sentence.
    pub fn make(
        &self,
        snapshot: &Snapshot,
        sources: &Sources,
        retitled: Option<(Id, String)>,
    ) -> Result<Outcome> {
        let (change, scope) = (self.change, Scope::new(snapshot, sources, self.change));
        scope.kin.iter().try_for_each(|it| readable::ensure_sprint(snapshot, it))?;
        for (from, _) in change.steps() {
            ensure_unshared(snapshot, sources, from)?;
        }
        let mut names = Names::gather(snapshot, sources, &scope, change);
        if let Some((id, title)) = retitled {
            ensure_unshared(snapshot, sources, id)?;
            names.retitle(snapshot, sources, id, &title);
        }
        let plan = super::carry_out(snapshot, sources, &scope, names, change)?;
        let (from, to) = (change.from, change.to);
        let moved = match change.steps().last() {
            None => String::new(),
            Some((last, _)) if last == from => format!("; story {from} is now {to}"),
            Some((last, new)) => format!("; stories {from} to {last} are now {to} to {new}"),
        };
        Ok(Outcome { plan, message: moved, show: None })
    }
}

/// The first story that would move though work on it has begun, by its tracker or by its file.
fn started(snapshot: &Snapshot, sources: &Sources, change: Renumbering) -> Option<(Id, String)> {
    let has_begun = |status: Status| status > Status::Ready && !status.is_shelved();
    markdown::sprint(snapshot, sources).stories.iter().find_map(|story| {
        let id = story.number.filter(|&it| change.respell(it, false, "").is_some())?;
        if story.status.is_none_or(has_begun) {
            return Some((id, story.word.clone()));
        }
        let own = story.file.as_ref()?.status().filter(|&it| has_begun(it))?;
        Some((id, own.name().to_owned()))
    })
}
