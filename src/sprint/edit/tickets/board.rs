//! A ticket tree as a board, with BMad's four lists.

use camino::Utf8Path;

use crate::language::Status;
use crate::project::{Snapshot, paths};
use crate::sprint::read::tickets::{Queue, State, Target, Tree};
use crate::sprint::tracker::{Board, Epic, Queued, Queues, Story};

pub fn of(snapshot: &Snapshot, tree: &Tree, project: &Utf8Path) -> Board {
    let mut queues = Queues::default();
    let mut epics = Vec::new();
    for (at, group) in tree.groups.iter().enumerate() {
        let mut epic = Epic {
            id: group.id().unwrap_or(&group.slug).to_owned(),
            title: group.title().to_owned(),
            status: Some(group.status().to_owned()).filter(|it| !it.is_empty()),
            ..Epic::default()
        };
        for (ticket, _) in tree.tickets_of(at) {
            epic.add(story(tree, ticket, project));
        }
        if tree.is_parent && at != tree.top() {
            add_initiative(snapshot, tree, at, &mut epic, &mut queues);
        }
        if at != tree.top() || !epic.stories.is_empty() {
            epics.push(epic);
        }
    }
    for at in 0..tree.tickets.len() {
        enqueue(tree, at, project, &mut queues);
    }
    Board { epics, next: next(&queues), queues: Some(queues), ..Board::default() }
}

fn story(tree: &Tree, at: usize, project: &Utf8Path) -> Story {
    let ticket = &tree.tickets[at];
    let meaning = match (ticket.word(), ticket.state()) {
        ("blocked", _) => Status::Blocked,
        ("draft", _) => Status::Draft,
        ("ready-for-dev", _) => Status::Ready,
        (_, State::Planned | State::Backlog) => Status::Backlog,
        (_, State::InProgress) => Status::InProgress,
        (_, State::Review) => Status::Review,
        (_, State::Done) => Status::Done,
        (_, State::Dropped) => Status::Closed,
    };
    let file = ticket.plan.as_ref().or(ticket.leaf.as_ref());
    let after = ticket.governing().into_iter().flat_map(|it| tree.after(ticket.group, it));
    Story {
        status: ticket.word().to_owned(),
        prerequisites: after.filter_map(|(_, it)| Some(tree.label(it.ok()?))).collect(),
        file: file.map(|it| paths::relative(&it.document.path, project)),
        ..Story::new(tree.label(Target::Ticket(at)), ticket.text("title"), Some(meaning), "")
    }
}

fn enqueue(tree: &Tree, at: usize, project: &Utf8Path, queues: &mut Queues) {
    let ticket = &tree.tickets[at];
    *queues.counts.entry(ticket.state().name()).or_default() += 1;
    queues.built += usize::from(ticket.word() == "built");
    let Some(queue) = tree.queue(at) else { return };
    let mut queued =
        Queued { story: story(tree, at, project), waiting_on: Vec::new(), reason: None };
    match queue {
        Queue::ReadyToRefine => queues.ready_to_refine.push(queued),
        Queue::ReadyToStart => queues.ready_to_start.push(queued),
        Queue::InProgress => queues.in_progress.push(queued),
        Queue::Blocked => {
            (queued.waiting_on, queued.reason) = (tree.waiting_on(at), Some(tree.obstacle(at)));
            queues.blocked.push(queued);
        }
    }
}

/// A child of a parent initiative counts its own tickets, and is ready once its `after` is done.
fn add_initiative(
    snapshot: &Snapshot,
    tree: &Tree,
    at: usize,
    epic: &mut Epic,
    queues: &mut Queues,
) {
    let group = &tree.groups[at];
    if let Some(child) = group.container.as_ref().and_then(|it| Tree::at(snapshot, &it.folder)) {
        for (done, total) in (0..child.groups.len()).map(|it| child.progress(it)) {
            (epic.done, epic.total) = (epic.done + done, epic.total + total);
        }
    }
    if State::of(group.status()).is_closed() {
        return;
    }
    let earlier = tree.declared(at).filter_map(|(_, it)| Some(&tree.groups[it?]));
    let waiting_on: Vec<_> =
        earlier.filter(|it| it.status() != "done").map(|it| it.slug.clone()).collect();
    let meaning = Status::meant_by(group.status()).unwrap_or(Status::Backlog);
    let story = Story::new(&group.slug, group.title(), Some(meaning), "");
    if waiting_on.is_empty() {
        queues.ready_to_start.push(Queued { story, waiting_on, reason: None });
    } else {
        let reason = Some(format!("waits on {}", waiting_on.join(", ")));
        queues.blocked.push(Queued { story, waiting_on, reason });
    }
}

/// Work under way comes before new work. What is built waits only for a person's word.
fn next(queues: &Queues) -> Option<Story> {
    let under_way = |meaning| {
        queues
            .in_progress
            .iter()
            .filter(move |it| it.story.meaning == Some(meaning) && it.story.status != "built")
    };
    let mut open = (under_way(Status::InProgress).chain(under_way(Status::Review)))
        .chain(&queues.ready_to_start)
        .chain(&queues.ready_to_refine);
    open.next().map(|it| it.story.clone())
}
