//! Gives an epic or a story another number, everywhere at once.

mod names;
mod text;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use self::names::Names;
use crate::actions::Outcome;
use crate::bmad::artifacts::facts::Id;
use crate::bmad::artifacts::facts::outline::Item;
use crate::bmad::artifacts::facts::tracker::Role;
use crate::bmad::artifacts::{Artifact, Catalog, Planned, Sprint, Tracked, details, kind_of};
use crate::project::{Document, Plan, Snapshot, paths};
use crate::syntax::{Span, lines};

#[derive(Clone, Copy)]
struct Renumbering {
    from: Id,
    to: Id,
    is_epic: bool,
}

impl Renumbering {
    /// `written`, which says `id`, after the change; `None` if it stays.
    fn respell(self, id: Id, is_epic: bool, written: &str) -> Option<String> {
        let new = match self.is_epic {
            true => id.moved(self.from, self.to).filter(|_| is_epic || id != self.from)?,
            false => Some(self.to).filter(|_| !is_epic && id == self.from)?,
        };
        Some(new.spelt_like(written))
    }

    fn noun(self) -> &'static str {
        if self.is_epic { "epic" } else { "story" }
    }
}

/// `from` and `to` are ids as a user types them: `3`, `2.1`, `2-1a`, `epic-3`.
pub fn renumber(snapshot: &Snapshot, folder: &Utf8Path, from: &str, to: &str) -> Result<Outcome> {
    let sprint = super::sprint_at(snapshot, folder)?;
    let (from, to) = (parse(from)?, parse(to)?);
    let is_story = holder(snapshot, &sprint, from, false).is_some();
    let change = Renumbering {
        from,
        to,
        is_epic: from.depth() == 1
            || (!is_story && Planned::of(snapshot, &sprint).epics.contains_key(&from)),
    };
    let plan = plan(snapshot, &sprint, change)?;
    let (noun, edited, moved) = (change.noun(), plan.edits.len(), plan.moves.len());
    let message = format!("Renumbered {noun} {from} to {to}: {edited} edited, {moved} renamed");
    Ok(Outcome { plan, message, show: None })
}

/// The id in the epic or story heading at `offset`.
pub fn prepare_rename(_: &Snapshot, document: &Document, offset: usize) -> Option<Span> {
    heading_at(document, offset).map(|item| item.span)
}

pub fn rename(
    snapshot: &Snapshot,
    document: &Document,
    offset: usize,
    new_name: &str,
) -> Result<Plan> {
    let item = heading_at(document, offset).context("there is no epic or story heading here")?;
    let change = Renumbering { from: item.id, to: parse(new_name)?, is_epic: item.is_epic };
    plan(snapshot, &Sprint::of(snapshot, document), change)
}

fn heading_at(document: &Document, offset: usize) -> Option<Item> {
    let details = details(document)?;
    let mut items = details.outline.iter().chain(&details.story.title);
    let line = |it: &Item| {
        Span::new(it.span.start - lines::before(document.text(), it.span.start).len(), it.title.end)
    };
    items.find(|it| line(it).touches(offset)).copied()
}

fn parse(typed: &str) -> Result<Id> {
    let lower = typed.trim().to_lowercase();
    let bare = ["epic", "story"].iter().find_map(|it| lower.strip_prefix(it)).unwrap_or(&lower);
    Id::parse(bare.trim_start_matches([' ', '-'])).with_context(|| {
        format!("`{typed}` is not the number of an epic (3) or a story (2.1, 2.1a, 2.1.3)")
    })
}

/// A file that shows that the number is in use.
fn holder(snapshot: &Snapshot, sprint: &Sprint, id: Id, is_epic: bool) -> Option<String> {
    let (planned, tracked) = (Planned::of(snapshot, sprint), Tracked::of(snapshot, sprint));
    let holds = |it: Id| if is_epic { it.moved(id, id).is_some() } else { it == id };
    let entries = planned.stories.values().chain(planned.epics.values().filter(|_| is_epic));
    let heading = entries.filter(|it| holds(it.item.id)).map(|it| it.document.path.clone()).next();
    let mut rows = tracked
        .rows
        .iter()
        .chain(&tracked.buried)
        .filter(|(_, row)| is_epic || row.role == Role::Story);
    let named = || sprint.named_ids().filter(|it| holds(*it));
    let path = heading
        .or_else(|| sprint.tracker.clone().filter(|_| rows.any(|(it, _)| holds(*it))))
        .or_else(|| named().find_map(|it| Some(sprint.story(snapshot, it)?.document.path.clone())))
        .or_else(|| sprint.gate(id).map(Utf8Path::to_owned))?;
    Some(paths::relative(&path, &sprint.project))
}

fn plan(snapshot: &Snapshot, sprint: &Sprint, change: Renumbering) -> Result<Plan> {
    let (Renumbering { from, to, is_epic }, noun) = (change, change.noun());
    super::sprint::ensure_readable(snapshot, sprint)?;
    ensure!(holder(snapshot, sprint, from, is_epic).is_some(), "there is no {noun} {from}");
    ensure!(from != to, "it is already {noun} {to}");
    let fits = if is_epic {
        to.depth() == from.depth() && (to == to.epic() || to.depth() > 1)
    } else {
        to.depth() > 1
    };
    ensure!(fits, "{noun} {from} cannot become {to}: give a number of the same form");
    if let Some(path) = holder(snapshot, sprint, to, is_epic) {
        bail!("{noun} {to} is taken, in {path}; renumber that one first");
    }

    let catalog = Catalog::of(snapshot, &sprint.project);
    let is_own = |it: &Arc<Document>| shares_numbers(snapshot, sprint, it);
    let documents: Vec<_> = catalog
        .files
        .iter()
        .filter_map(|(path, _)| snapshot.document(path))
        .filter(is_own)
        .collect();
    let names = Names::gather(snapshot, sprint, &documents, change);
    let mut plan = Plan { confined_to: Some(sprint.project.clone()), ..Plan::default() };
    for document in documents.iter().filter(|it| !it.kind().is_record(it)) {
        let edits = text::edits(document, &names, change);
        if !edits.is_empty() {
            plan.edits.insert(document.path.clone(), edits);
        }
    }
    if let Some(taken) = names.moves.iter().find(|it| snapshot.entry(&it.to).is_some()) {
        bail!("{noun} {to} is taken, by {}", paths::relative(&taken.to, &sprint.project));
    }
    plan.moves = names.moves;
    Ok(plan)
}

/// A sub-project has its own epic 1. A second tracker of the same stories, or the stories of
/// the same epics that no tracker follows, do not.
fn shares_numbers(snapshot: &Snapshot, sprint: &Sprint, document: &Document) -> bool {
    let theirs = Sprint::of(snapshot, document);
    let is_own_plan =
        kind_of(document) == Some(Artifact::Epics) && sprint.plans.contains(&document.path);
    theirs.tracker == sprint.tracker || is_own_plan || theirs.plans.first() == sprint.plans.first()
}
