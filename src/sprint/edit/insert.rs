//! Adds stories in the middle of an epic.

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;

use super::renumber::{self, Room};
use super::{layout, new_rows, pick, start};
use crate::documents::shard::Listed;
use crate::language::{Id, Status};
use crate::project::{Document, Move, Plan, Snapshot, paths};
use crate::sprint::facts::Artifact;
use crate::sprint::facts::tracker::Role;
use crate::sprint::model::{Story, Target};
use crate::sprint::read::missing::{self, NewRow};
use crate::sprint::read::{Planned, Sources, Tracked, classify, markdown};
use crate::write::Outcome;

pub fn insert(
    snapshot: &Snapshot,
    sources: &Sources,
    id: &str,
    title: &str,
    force: bool,
) -> Result<Outcome> {
    let id = renumber::parse(id)?;
    ensure!(id.can_be_a_story(), "{id} is an epic; give the new story's id, such as {id}.1");
    let room = Room::at(snapshot, sources, id, 1, force)?;
    let mut outcome = add(snapshot, sources, &room, &[title], None)?;
    outcome.message.insert_str(0, &format!("Added story {id}"));
    Ok(outcome)
}

pub fn split(
    snapshot: &Snapshot,
    sources: &Sources,
    story: &Story,
    titles: &[String],
    force: bool,
) -> Result<Outcome> {
    let id = pick::settled(snapshot, sources, story, &[Artifact::Epics, Artifact::Story])?;
    let titles: Vec<_> = titles.iter().map(String::as_str).collect();
    let (own, new) = titles.split_at(usize::from(titles.len() > 1));
    let room = Room::after(snapshot, sources, id, new.len(), force)?;
    let mut outcome = add(snapshot, sources, &room, new, own.first().map(|&it| (id, it)))?;
    let sprint = markdown::sprint(snapshot, sources);
    let is_split =
        |target| matches!(target, Target::Story(it) if sprint.stories[it].number == Some(id));
    for wait in sprint
        .waits
        .iter()
        .filter(|it| it.on.is_some_and(is_split) && Id::parse(&it.written) == Some(id))
    {
        outcome.plan.leave(
            &wait.path,
            wait.span,
            "is a prerequisite, and may need the other parts too",
        );
    }
    let ids: Vec<_> = room.ids.iter().map(Id::to_string).collect();
    outcome.message.insert_str(0, &format!("Split story {id} into {id} and {}", ids.join(", ")));
    Ok(outcome)
}

/// The message goes on from a phrase that says what was done.
fn add(
    snapshot: &Snapshot,
    sources: &Sources,
    room: &Room,
    titles: &[&str],
    retitled: Option<(Id, &str)>,
) -> Result<Outcome> {
    let retitled = retitled.map(|(id, title)| (id, layout::escaped(title)));
    let mut outcome = room.make(snapshot, sources, retitled)?;
    let titles: Vec<_> = titles.iter().map(|it| layout::escaped(it)).collect();
    let stories: Vec<_> = room.ids.iter().copied().zip(titles.iter().map(String::as_str)).collect();
    let (tracked, first) = (Tracked::of(snapshot, sources), room.ids[0]);
    let mut rows = Vec::new();
    if sources.tracker.is_some() {
        rows.extend(stories.iter().map(|&(id, title)| row(&tracked, id, title)));
        let plan = new_rows::plan(&tracked, &rows).with_context(|| new_rows::refusal(&tracked))?;
        for (path, edits) in plan.edits {
            outcome.plan.edits.entry(path).or_default().extend(edits);
        }
        outcome.message += &new_rows::reopenings(&tracked, &rows);
    }
    if let Some(home) = add_to_plans(snapshot, sources, &stories, &mut outcome.plan) {
        outcome.show = Some(Move::apply(&Move::direct(&outcome.plan.moves), &home));
        return Ok(outcome);
    }
    let epic = first.epic().to_string();
    ensure!(
        markdown::sprint(snapshot, sources).epics.iter().any(|it| it.id == epic),
        "no plan lays out epic {epic}; give it a heading in the epics first"
    );
    for (index, &story) in stories.iter().enumerate() {
        let file = start::unplanned(snapshot, sources, story, rows.get(index).map(|it| &*it.key))?;
        let name = paths::relative(&file.path, &sources.project);
        outcome.message += &format!("\nWrote {name}, since no plan lays out epic {epic}");
        outcome.show.get_or_insert(file.path.clone());
        outcome.plan.creates.push(file);
    }
    Ok(outcome)
}

/// Gives the plan that is the stories' home; `None` if none has a place for them.
fn add_to_plans(
    snapshot: &Snapshot,
    sources: &Sources,
    stories: &[(Id, &str)],
    plan: &mut Plan,
) -> Option<Utf8PathBuf> {
    let (planned, (first, _)) = (Planned::of(snapshot, sources), stories[0]);
    let own = planned.stories.values().filter(|it| !planned.foreign.contains(&it.document.path));
    let siblings = own.filter(|it| it.item.id.shares_epic_with(first));
    let (earlier, later): (Vec<_>, Vec<_>) = siblings.partition(|it| it.item.id < first);
    let nearest = earlier.into_iter().rev().chain(later).min_by_key(|it| !it.is_binding);
    let beside = nearest.or(planned.epics.get(&first.epic()))?;
    let home = &beside.document.path;
    let mut add_to = |document: &Document| {
        let insertion = layout::add(document, stories)?;
        Listed::of(snapshot, document).inspect(|it| it.add(&insertion, plan));
        plan.edit(&document.path, insertion);
        Some(())
    };
    add_to(&beside.document)?;
    // A whole document and its shards must stay alike.
    let others = sources.plans.iter().filter(|it| *it != home);
    let live = others.filter(|it| !classify::is_archived(&sources.project, it));
    for document in live.filter_map(|it| snapshot.document(it)) {
        let is_copy = layout::items(&document)
            .any(|it| it.id == beside.item.id && document.text()[it.title] == *beside.title());
        if is_copy {
            add_to(&document);
        }
    }
    Some(home.clone())
}

/// With its id spelt as in the key beside it.
fn row(tracked: &Tracked, id: Id, title: &str) -> NewRow {
    let model = tracked.stories().filter(|it| it.id.shares_epic_with(id)).find_map(|row| {
        Some(&tracked.text(row.key)[row.readings.iter().find(|it| it.id == row.id)?.span])
    });
    let key = format!("{}-{}", id.spelt_like(model.unwrap_or("1-1")), missing::slug(title));
    NewRow { id, role: Role::Story, key, status: Status::Backlog.name().to_owned() }
}
