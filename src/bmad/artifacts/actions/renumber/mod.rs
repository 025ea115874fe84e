//! Gives an epic or a story another number, everywhere in its product at once.

mod names;
mod scope;
mod text;

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use self::names::Names;
use self::scope::Scope;
use super::readable;
use crate::actions::Outcome;
use crate::bmad::artifacts::facts::Id;
use crate::bmad::artifacts::facts::outline::Item;
use crate::bmad::artifacts::facts::tracker::Role;
use crate::bmad::artifacts::{Catalog, Planned, Product, Tracked, details};
use crate::project::{Document, Plan, Snapshot, paths};
use crate::syntax::{Format, Span, lines};

/// How many of the places that were left alone are listed.
const MOST_LISTED: usize = 30;

#[derive(Clone, Copy)]
struct Renumbering {
    from: Id,
    to: Id,
    is_epic: bool,
    /// Whether the stories in `from`, or the parts that it was split into, move with it.
    is_whole: bool,
}

impl Renumbering {
    fn new(snapshot: &Snapshot, product: &Product, from: Id, to: Id, is_epic: bool) -> Self {
        // A story with no key or file of its own lives in its parts.
        let has_key = Tracked::of(snapshot, product).row(from, Role::Story).is_some();
        let is_split =
            !has_key && product.story(snapshot, from).is_none() && to.lineage().count() == 1;
        Self { from, to, is_epic, is_whole: is_epic || is_split }
    }

    /// `written`, which says `id`, after the change; `None` if it stays.
    fn respell(self, id: Id, is_epic: bool, written: &str) -> Option<String> {
        let is_meant = if self.is_epic {
            id.is_within(self.from) && (is_epic || id != self.from || id.depth() == 1)
        } else {
            !is_epic && (self.is_whole || id == self.from)
        };
        if is_meant { Some(id.moved(self.from, self.to)?.spelt_like(written)) } else { None }
    }

    fn noun(self) -> &'static str {
        if self.is_epic { "epic" } else { "story" }
    }
}

pub fn within(snapshot: &Snapshot, product: &Product, from: &str, to: &str) -> Result<Outcome> {
    let (from, to) = (parse(from)?, parse(to)?);
    let is_story = from.can_be_a_story()
        && (holder(snapshot, product, from, false).is_some()
            || !Planned::of(snapshot, product).epics.contains_key(&from));
    let change = Renumbering::new(snapshot, product, from, to, !is_story);
    let (plan, left) = plan(snapshot, product, change)?;
    let (noun, edited, moved) = (change.noun(), plan.edits.len(), plan.moves.len());
    let mut message = format!("Renumbered {noun} {from} to {to}: {edited} edited, {moved} renamed");
    if !left.is_empty() {
        message += "\nLeft for you to judge:";
        message.extend(left.iter().take(MOST_LISTED).map(|it| format!("\n  {it}")));
    }
    if left.len() > MOST_LISTED {
        message += &format!("\n  and {} more", left.len() - MOST_LISTED);
    }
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
    let product = Product::of(snapshot, document);
    let change = Renumbering::new(snapshot, &product, item.id, parse(new_name)?, item.is_epic);
    Ok(plan(snapshot, &product, change)?.0)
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
    let typed = typed.trim();
    let bare = ["epic", "Epic", "story", "Story"]
        .iter()
        .find_map(|it| typed.strip_prefix(it))
        .unwrap_or(typed);
    Id::parse(bare.trim_start_matches([' ', '-'])).with_context(|| {
        format!("`{typed}` is not the number of an epic (3) or a story (2.1, 2.1a, 2.1.3)")
    })
}

/// A file that shows that the number is in use.
fn holder(snapshot: &Snapshot, product: &Product, id: Id, is_epic: bool) -> Option<String> {
    let (planned, tracked) = (Planned::of(snapshot, product), Tracked::of(snapshot, product));
    let holds = |it: Id| if is_epic { it.is_within(id) } else { it == id };
    let mut entries =
        planned.stories.values().chain(if is_epic { planned.epics.get(&id) } else { None });
    let mut rows = tracked.rows.iter().chain(&tracked.buried);
    let is_tracked = rows.any(|it| (is_epic || it.role == Role::Story) && holds(it.id));
    let file =
        || product.named_ids().filter(|it| holds(*it)).find_map(|it| product.story(snapshot, it));
    let path = (entries
        .find(|it| holds(it.item.id) && !planned.foreign.contains(&it.document.path))
        .map(|it| it.document.path.clone()))
    .or_else(|| is_tracked.then(|| product.key().to_owned()))
    .or_else(|| Some(file()?.document.path.clone()))
    .or_else(|| product.gate(id).map(Utf8Path::to_owned))?;
    Some(paths::relative(&path, &product.project))
}

fn ensure_possible(
    snapshot: &Snapshot,
    product: &Product,
    scope: &Scope,
    change: Renumbering,
) -> Result<()> {
    let (Renumbering { from, to, is_epic, is_whole }, noun) = (change, change.noun());
    scope.kin.iter().try_for_each(|it| readable::ensure_sprint(snapshot, it))?;
    ensure!(holder(snapshot, product, from, is_epic).is_some(), "there is no {noun} {from}");
    ensure!(from != to, "it is already {noun} {to}");
    let fits =
        if is_epic { to.depth() == from.depth() && !to.is_ticket() } else { to.can_be_a_story() };
    ensure!(fits, "{noun} {from} cannot become {to}: give a number of the same form");
    let (planned, tracked) = (Planned::of(snapshot, product), Tracked::of(snapshot, product));
    let is_shared = planned.namesakes.iter().any(|it| it.item.id == from)
        || product.stories(snapshot, from).len() > 1;
    ensure!(
        is_epic || !is_shared,
        "two stories have the id {from}, and a mention could mean either; give one another id by hand"
    );
    let known = planned
        .stories
        .keys()
        .copied()
        .chain(tracked.stories().map(|it| it.id))
        .chain(product.named_ids());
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

/// With a line on each place that it leaves, though the old id may be meant there.
fn plan(
    snapshot: &Snapshot,
    product: &Product,
    change: Renumbering,
) -> Result<(Plan, Vec<String>)> {
    let (project, scope) = (&product.project, Scope::new(snapshot, product, change));
    ensure_possible(snapshot, product, &scope, change)?;
    let catalog = Catalog::of(snapshot, project);
    catalog
        .files
        .iter()
        .try_for_each(|(path, _)| readable::ensure_file(snapshot, project, path))?;
    let documents: Vec<_> =
        catalog.files.iter().filter_map(|(path, _)| snapshot.document(path)).collect();
    let names = Names::gather(snapshot, product, &scope, &documents, change);
    if let Some(taken) = names.moves.iter().find(|it| snapshot.entry(&it.to).is_some()) {
        bail!(
            "{} {} is taken, by {}",
            change.noun(),
            change.to,
            paths::relative(&taken.to, project)
        );
    }
    let live = documents.iter().filter(|it| !it.kind().is_record(it)).map(|it| &it.path);
    let is_text =
        |path: &Utf8Path| path.file_name().and_then(Format::of).is_some() && snapshot.is_file(path);
    let companions =
        names.moves.iter().map(|it| &it.from).filter(|it| is_text(it) && !catalog.tracks(it));
    let (mut plan, mut left) =
        (Plan { confined_to: Some(project.clone()), ..Plan::default() }, Vec::new());
    for path in live.chain(companions) {
        let name = paths::relative(path, project);
        let source = snapshot.source(path).with_context(|| format!("cannot read {name}"))?;
        let changes =
            text::changes(snapshot, path, &source.text, &names, change, scope.meaning(path));
        let line = |span: Span| source.lines().line_of(span.start) + 1;
        left.extend(
            changes
                .left
                .iter()
                .map(|&(span, why)| format!("{name}:{}: {} {why}", line(span), &source.text[span])),
        );
        if !changes.edits.is_empty() {
            plan.edits.insert(path.clone(), changes.edits.into_values().collect());
        }
    }
    left.dedup();
    Ok((Plan { moves: names.moves, ..plan }, left))
}
