//! Fills the model from a ticket tree. Its stories and epics have the indexes of the tree's
//! tickets and groups.

use std::sync::Arc;

use camino::Utf8Path;
use rustc_hash::FxHashSet;

use super::ticket::meaning;
use super::{Container, Ticket, Tree};
use crate::language::Status;
use crate::project::{Location, Query, Snapshot};
use crate::sprint::facts::record::{Record, Role, is_number};
use crate::sprint::model::{
    Epic, Membership, Queue, Sprint, Story, StoryText, Target, Until, Wait,
};
use crate::sprint::read::unread::Unread;
use crate::syntax::data::Node;

struct FromTickets;

impl Query for FromTickets {
    type Value = Arc<Sprint>;

    fn compute(snapshot: &Snapshot, top: &Utf8Path) -> Arc<Sprint> {
        let (Some(tree), Some(container)) = (Tree::at(snapshot, top), Container::at(snapshot, top))
        else {
            return Arc::default();
        };
        let mut sprint = Sprint {
            project: container.project.clone(),
            name: Some(tree.groups[tree.top()].title().to_owned()),
            epics: (0..tree.groups.len()).map(|group| epic(&tree, group)).collect(),
            stories: (0..tree.tickets.len()).map(|ticket| story(snapshot, &tree, ticket)).collect(),
            waits: waits(&tree),
            finds_by_title: true,
            ..Sprint::default()
        };
        if tree.is_parent {
            (0..tree.top()).for_each(|group| add_initiative(snapshot, &tree, group, &mut sprint));
        }
        // A plan with `ticket: ''` is of work outside the tree.
        let plans = tree.groups.iter().flat_map(|group| group.pages(Role::Plan));
        let loose = plans.filter(|plan| plan.text("ticket").is_empty());
        sprint.stories.extend(loose.filter_map(|plan| loose_story(snapshot, plan)));
        sprint.finish()
    }
}

pub fn sprint(snapshot: &Snapshot, tree: &Tree) -> Arc<Sprint> {
    let top = tree.groups[tree.top()].container.as_ref();
    top.map(|container| snapshot.get::<FromTickets>(&container.folder)).unwrap_or_default()
}

fn location(record: &Record) -> Location {
    Location { path: record.document.path.clone(), span: Some(record.extent()) }
}

fn epic(tree: &Tree, index: usize) -> Epic {
    let group = &tree.groups[index];
    Epic {
        id: group.id().unwrap_or(&group.slug).to_owned(),
        key: Some(group.slug.clone()),
        title: group.title().to_owned(),
        status: Some(meaning(group.status())),
        word: Some(group.status().to_owned()).filter(|word| !word.is_empty()),
        entry: tree.record(Target::Epic(index)).map(location),
        ..Epic::default()
    }
}

fn story(snapshot: &Snapshot, tree: &Tree, index: usize) -> Story {
    let ticket = &tree.tickets[index];
    let files = || [&ticket.plan, &ticket.leaf].into_iter().flatten().map(|it| &it.document);
    let lettered = ticket.id.as_deref().filter(|id| !is_number(id));
    let aliases = files().filter_map(|it| it.path.file_stem()).chain(lettered);
    let aliases = aliases.chain(["tracker_id", "v6_key"].map(|key| ticket.text(key)));
    let built =
        ticket.status().filter(|&it| !meaning(it).is_unbegun() && ticket.meaning().is_unbegun());
    Story {
        id: tree.label(Target::Story(index)),
        aliases: aliases.filter(|name| !name.is_empty()).map(str::to_owned).collect(),
        title: ticket.text("title").to_owned(),
        epic: Some(ticket.group),
        status: Some(ticket.meaning()),
        word: ticket.word().to_owned(),
        entry: ticket.governing().map(location),
        file: files().next().and_then(|it| StoryText::of(snapshot, Arc::clone(it))),
        contradiction: built.map(|it| {
            format!("its plan is {it}, so the copy of the tracker's status is stale; sync it")
        }),
        obstacle: obstacle(ticket),
        ready: Some(if ticket.needs_refining() {
            Queue::ReadyToRefine
        } else {
            Queue::ReadyToStart
        }),
        ..Story::default()
    }
}

fn loose_story(snapshot: &Snapshot, plan: &Record) -> Option<Story> {
    let (file, word) = (StoryText::of(snapshot, Arc::clone(&plan.document))?, plan.text("status"));
    let story = Story { membership: Membership::Beside, ..Story::of_file(file) };
    (!word.is_empty()).then(|| Story {
        status: Some(meaning(word)),
        word: word.to_owned(),
        ..story
    })
}

fn obstacle(ticket: &Ticket) -> Option<String> {
    let (written, reason) = (ticket.progress("status"), ticket.progress("blocked_reason"));
    if ticket.status().is_some_and(|status| status != written) {
        Some(format!("its plan has the unknown status `{written}`"))
    } else if written == "blocked" || !ticket.progress("blocked_at").is_empty() {
        Some(if reason.is_empty() { "marked as blocked" } else { reason }.to_owned())
    } else if ticket.meaning().is_unbegun()
        && !ticket.needs_refining()
        && !ticket.unknown().is_empty()
    {
        Some(format!("open question: {}", ticket.unknown()))
    } else {
        None
    }
}

fn wait(
    waiter: Target,
    on: Option<Target>,
    until: Until,
    (record, node): (&Record, &Node),
) -> Wait {
    let (written, path) =
        (node.text().unwrap_or_default().to_owned(), record.document.path.clone());
    Wait { waiter, on, until, written, path, span: node.content(record.document.text()) }
}

fn waits(tree: &Tree) -> Vec<Wait> {
    let tickets = tree.tickets.iter().enumerate();
    let tickets = tickets
        .filter_map(|(index, it)| Some((Target::Story(index), it.governing()?, Until::Built)));
    let gates = (0..tree.top())
        .filter_map(|index| Some((Target::Epic(index), tree.gate(index)?, Until::Done)));
    let mut waits = Vec::new();
    for (waiter, record, until) in tickets.chain(gates) {
        let after = tree.after(tree.group_of(waiter), record);
        waits.extend(after.map(|(node, on)| wait(waiter, on.ok(), until, (record, node))));
    }
    waits
}

/// A child of a program counts its own tickets, and is ready once those in its `after` are done.
fn add_initiative(snapshot: &Snapshot, tree: &Tree, index: usize, sprint: &mut Sprint) {
    let group = &tree.groups[index];
    if let Some(child) = group.container.as_ref().and_then(|it| Tree::at(snapshot, &it.folder)) {
        let statuses = || child.tickets.iter().map(Ticket::meaning);
        sprint.epics[index].done = statuses().filter(|&it| it == Status::Done).count();
        sprint.epics[index].total = statuses().filter(|&it| it != Status::Closed).count();
    }
    for (node, on) in tree.declared(index) {
        let stated = group.listing.as_ref().zip(on);
        sprint.waits.extend(stated.map(|(record, on)| {
            wait(Target::Epic(index), Some(Target::Epic(on)), Until::Done, (record, node))
        }));
    }
    let status = meaning(group.status());
    sprint.stories.extend((!status.is_finished()).then(|| Story {
        id: group.slug.clone(),
        title: group.title().to_owned(),
        epic: Some(index),
        membership: Membership::Beside,
        status: Some(Status::Backlog),
        word: status.name().to_owned(),
        ready: Some(Queue::ReadyToStart),
        ..Story::default()
    }));
}

/// The leaf files and plans that joined no ticket.
pub fn unread(tree: &Tree) -> Vec<Unread> {
    let mut unread = Vec::new();
    for (index, group) in tree.groups.iter().enumerate() {
        let records =
            tree.tickets_of(index).flat_map(|(_, ticket)| [&ticket.leaf, &ticket.plan]).flatten();
        let joined: FxHashSet<_> = records.map(|record| &record.document.path).collect();
        for page in group.pages.iter().filter(|page| !joined.contains(&page.document.path)) {
            let key = if Role::of(page.node()) == Some(Role::Plan) { "ticket" } else { "id" };
            let problem = match (page.text(key), tree.planned_by(index, page.text(key))) {
                ("", _) => continue,
                (name, Some(_)) => format!("another file is ticket {name}'s too; keep one"),
                (name, None) => format!("there is no ticket `{name}` in this folder"),
            };
            unread.push(Unread::at(&page.document, page.span(key).unwrap_or_default(), problem));
        }
    }
    unread
}
