//! Gives an epic or a story another number, everywhere in its product at once.

mod bare;
mod names;
mod outside;
mod padding;
mod possible;
mod relocate;
mod retitle;
mod room;
mod scope;
mod text;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use camino::Utf8Path;

use self::names::Names;
use self::possible::{ensure_possible, holder};
pub use self::room::Room;
use self::scope::{Meaning, Scope};
use crate::documents::references;
use crate::language::Id;
use crate::project::{Document, Plan, Snapshot, paths};
use crate::sprint::facts::outline::{Form, Item};
use crate::sprint::facts::tracker::Role;
use crate::sprint::facts::{Artifact, details};
use crate::sprint::read::{Catalog, Planned, Sources, Tracked, readable};
use crate::syntax::{Format, Span, lines};
use crate::write::Outcome;

#[derive(Clone, Copy)]
struct Renumbering {
    from: Id,
    to: Id,
    is_epic: bool,
    /// Whether the stories in `from`, or the parts that it was split into, move with it.
    is_whole: bool,
    /// How many stories move on together, counting from `from`.
    run: u32,
    /// An epic that has the number of one of them, as `Epic 4.5` may. Its stories stay.
    namesake: Option<Id>,
}

impl Renumbering {
    fn new(snapshot: &Snapshot, sources: &Sources, from: Id, to: Id, is_epic: bool) -> Self {
        // A story with no key or file of its own lives in its parts.
        let has_key = Tracked::of(snapshot, sources).row(from, Role::Story).is_some();
        let is_split =
            !has_key && sources.story(snapshot, from).is_none() && to.lineage().count() == 1;
        let namesake = is_an_epic(snapshot, sources, from).then_some(from);
        Self { from, to, is_epic, is_whole: is_epic || is_split, run: 1, namesake }
    }

    /// Each old id with its new one.
    fn steps(self) -> impl Iterator<Item = (Id, Id)> {
        (0..self.run).map(move |it| (self.from.plus(it), self.to.plus(it)))
    }

    /// `written`, which says `id`, after the change; `None` if it stays.
    fn respell(self, id: Id, is_epic: bool, written: &str) -> Option<String> {
        let is_meant = |from: Id| {
            if self.is_epic {
                id.is_within(from) && (is_epic || id != from || id.depth() == 1)
            } else {
                !is_epic && (id == from || self.is_whole && self.namesake != Some(from))
            }
        };
        let mut meant = self.steps().filter(|&(from, _)| is_meant(from));
        Some(meant.find_map(|(from, to)| id.moved(from, to))?.spelt_like(written))
    }

    fn noun(self) -> &'static str {
        if self.is_epic { "epic" } else { "story" }
    }
}

fn is_an_epic(snapshot: &Snapshot, sources: &Sources, id: Id) -> bool {
    Planned::of(snapshot, sources).epics.contains_key(&id)
        || Tracked::of(snapshot, sources).row(id, Role::Epic).is_some()
}

pub fn within(snapshot: &Snapshot, sources: &Sources, from: &str, to: &str) -> Result<Outcome> {
    let (from, to) = (parse(from)?, parse(to)?);
    let is_story = from.can_be_a_story()
        && (holder(snapshot, sources, from, false).is_some()
            || !is_an_epic(snapshot, sources, from));
    let change = Renumbering::new(snapshot, sources, from, to, !is_story);
    let plan = plan(snapshot, sources, change)?;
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
    let sources = Sources::of(snapshot, document);
    let change = Renumbering::new(snapshot, &sources, item.id, parse(new_name)?, item.is_epic);
    plan(snapshot, &sources, change)
}

fn heading_at(document: &Document, offset: usize) -> Option<Item> {
    let details = details(document)?;
    let mut items = details.outline.iter().chain(&details.story.title);
    let line = |it: &Item| {
        Span::new(it.span.start - lines::before(document.text(), it.span.start).len(), it.title.end)
    };
    items.find(|it| line(it).touches(offset)).copied()
}

pub fn parse(typed: &str) -> Result<Id> {
    Id::typed(typed).with_context(|| {
        format!("`{}` is not the number of an epic (3) or a story (2.1, 2.1a, 2.1.3)", typed.trim())
    })
}

fn plan(snapshot: &Snapshot, sources: &Sources, change: Renumbering) -> Result<Plan> {
    let scope = Scope::new(snapshot, sources, change);
    ensure_possible(snapshot, sources, &scope, change)?;
    let names = Names::gather(snapshot, sources, &scope, change);
    let mut plan = carry_out(snapshot, sources, &scope, names, change)?;
    if !change.is_epic && !change.from.shares_epic_with(change.to) {
        relocate::add_to(&mut plan, snapshot, sources, &scope, change);
    }
    Ok(plan)
}

fn carry_out(
    snapshot: &Snapshot,
    sources: &Sources,
    scope: &Scope,
    mut names: Names,
    change: Renumbering,
) -> Result<Plan> {
    let project = &sources.project;
    let catalog = Catalog::of(snapshot, project);
    catalog
        .files
        .iter()
        .try_for_each(|(path, _)| readable::ensure_file(snapshot, project, path))?;
    let is_affected =
        |id: Id| change.respell(id, id.depth() == 1, "").is_some() || id == change.from.epic();
    readable::ensure_not_excluded(
        snapshot,
        project,
        &[Artifact::Epics, Artifact::Story],
        None,
        is_affected,
    )?;
    let planned = Planned::of(snapshot, sources);
    let mut counted =
        planned.stories.values().filter(|it| it.item.form == Form::Counted && it.is_binding);
    if let Some(entry) =
        counted.find(|it| !change.is_epic && it.item.id.shares_epic_with(change.from))
    {
        let name = paths::relative(&entry.document.path, project);
        bail!(
            "{name} numbers these stories by their place; title each like `Story {}:` first",
            entry.item.id
        );
    }
    let stays = |path: &Utf8Path| names.moves.iter().all(|it| it.from != path);
    if let Some(taken) =
        names.moves.iter().find(|it| snapshot.entry(&it.to).is_some() && stays(&it.to))
    {
        bail!(
            "{} {} is taken, by {}",
            change.noun(),
            change.to,
            paths::relative(&taken.to, project)
        );
    }
    names.order_moves();
    let is_text =
        |path: &Utf8Path| path.file_name().and_then(Format::of).is_some() && snapshot.is_file(path);
    let moved = names.moves.iter().map(|it| &it.from);
    let artifacts =
        catalog.files.iter().map(|(path, _)| path).filter(|it| snapshot.document(it).is_some());
    let own: BTreeSet<_> = artifacts.chain(moved.filter(|it| is_text(it))).collect();
    let mut files: Vec<_> =
        own.iter().map(|&path| (path.clone(), scope.meaning_of_text(path))).collect();
    let others = outside::files(snapshot, project).into_iter().filter(|it| !own.contains(it));
    files.extend(others.map(|path| (path, Meaning::Outside)));

    let reader = text::Reader::new(snapshot, sources, &names, change);
    let changes = snapshot.map_files(&files, |(path, meaning)| match snapshot.source(path) {
        Ok(source) => Ok(reader.changes(path, &source.text, *meaning)),
        Err(_) if *meaning == Meaning::Outside => Ok(text::Changes::default()),
        Err(cause) => {
            Err(cause).with_context(|| format!("cannot read {}", paths::relative(path, project)))
        }
    });
    let mut plan = Plan { moves: names.moves.clone(), is_refactoring: true, ..Plan::default() };
    for ((path, _), changes) in files.iter().zip(changes) {
        let text::Changes { edits, left } = changes?;
        edits.into_values().for_each(|edit| plan.edit(path, edit));
        left.into_iter().for_each(|(span, why)| plan.leave(path, span, why));
    }
    follow_references(snapshot, project, &mut plan);
    for (path, left) in &mut plan.left {
        let edits = plan.edits.get(path).map_or(&[][..], Vec::as_slice);
        left.retain(|(span, _)| edits.iter().all(|it| !it.span.overlaps(*span)));
        // The resolver's reason came last, and is the surest.
        left.reverse();
        left.sort_by_key(|(span, _)| *span);
        left.dedup_by_key(|(span, _)| *span);
    }
    Ok(plan)
}

/// Mends what refers to the files and headings that `plan` changes. A memlog is only added to.
pub fn follow_references(snapshot: &Snapshot, project: &Utf8Path, plan: &mut Plan) {
    let changed = plan.edits.keys().chain(plan.leaving()).map(|it| &**it).collect();
    let mut documents = references::referrers(snapshot, project, &changed);
    documents.retain(|it| !it.is(Artifact::Memlog));
    references::follow(snapshot, &documents, &plan.moves.clone(), plan);
}

fn documents(snapshot: &Snapshot, project: &Utf8Path) -> Vec<Arc<Document>> {
    let catalog = Catalog::of(snapshot, project);
    catalog.files.iter().filter_map(|(path, _)| snapshot.document(path)).collect()
}
