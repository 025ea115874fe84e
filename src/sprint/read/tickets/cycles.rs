//! What waits on what, and where that goes round in a circle.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Target, Tree};
use crate::sprint::facts::record::Record;
use crate::syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Event {
    Finish(Target),
    /// The moment from which an epic's tickets may start.
    Open(usize),
}

/// An item of some `after` that counts.
#[derive(Debug)]
pub struct Wait {
    pub waiter: Target,
    pub on: Target,
    pub record: Record,
    pub span: Span,
}

#[derive(Debug)]
pub struct Waits {
    /// In the order of their waiters.
    pub written: Vec<Wait>,
    /// For each event that can never come, what it needs.
    stuck: FxHashMap<Event, Vec<Event>>,
}

impl Wait {
    fn held(&self) -> Event {
        match self.waiter {
            Target::Group(at) => Event::Open(at),
            ticket => Event::Finish(ticket),
        }
    }
}

impl Waits {
    pub(super) fn of(tree: &Tree) -> Self {
        let written = written(tree);
        let mut needs: FxHashMap<Event, Vec<Event>> = FxHashMap::default();
        let mut add = |event, needed| needs.entry(event).or_default().push(needed);
        for wait in &written {
            add(wait.held(), Event::Finish(wait.on));
        }
        for group in 0..tree.top() {
            let finish = Event::Finish(Target::Group(group));
            add(finish, Event::Open(group));
            for (at, _) in tree.tickets_of(group) {
                add(finish, Event::Finish(Target::Ticket(at)));
                add(Event::Finish(Target::Ticket(at)), Event::Open(group));
            }
        }
        Self { written, stuck: without_reachable(needs) }
    }

    /// What the `after` of `waiter` names.
    pub fn by(&self, waiter: Target) -> impl Iterator<Item = Target> {
        let start = self.written.partition_point(|it| it.waiter < waiter);
        self.written[start..].iter().take_while(move |it| it.waiter == waiter).map(|it| it.on)
    }

    /// The shortest way from what `wait` names back to its waiter.
    pub fn cycle(&self, wait: &Wait) -> Option<Vec<Target>> {
        let start = Event::Finish(wait.on);
        let (mut pending, mut came_from) = (VecDeque::from([start]), FxHashMap::default());
        while let Some(event) = pending.pop_front() {
            if event == wait.held() {
                let back = std::iter::successors(Some(event), |it| came_from.get(it).copied());
                let mut way: Vec<Target> = (back.map(|it| match it {
                    Event::Finish(target) => target,
                    Event::Open(group) => Target::Group(group),
                }))
                .collect();
                way.reverse();
                return Some(way);
            }
            for &next in self.stuck.get(&event).into_iter().flatten() {
                if next != start && !came_from.contains_key(&next) {
                    came_from.insert(next, event);
                    pending.push_back(next);
                }
            }
        }
        None
    }
}

fn written(tree: &Tree) -> Vec<Wait> {
    let tickets = tree.tickets.iter().enumerate();
    let tickets = tickets.filter_map(|(at, it)| Some((Target::Ticket(at), it.governing()?)));
    let gates = (0..tree.top()).filter_map(|at| Some((Target::Group(at), tree.gate(at)?)));
    let mut waits = Vec::new();
    for (waiter, record) in tickets.chain(gates) {
        waits.extend(tree.after(tree.group_of(waiter), record).filter_map(|(node, on)| {
            Some(Wait {
                waiter,
                on: on.ok()?,
                record: record.clone(),
                span: node.content(record.document.text()),
            })
        }));
    }
    // An epic's table only declares an order, but an initiative's holds it back.
    if !tree.is_parent {
        return waits;
    }
    for (at, group) in tree.groups.iter().enumerate() {
        waits.extend(tree.declared(at).filter_map(|(node, on)| {
            let record = group.listing.as_ref()?;
            let span = node.content(record.document.text());
            Some(Wait {
                waiter: Target::Group(at),
                on: Target::Group(on?),
                record: record.clone(),
                span,
            })
        }));
    }
    waits
}

/// Drops every event that can come about, which in a sound tree is all of them.
fn without_reachable(mut needs: FxHashMap<Event, Vec<Event>>) -> FxHashMap<Event, Vec<Event>> {
    let mut needed_by: FxHashMap<Event, Vec<Event>> = FxHashMap::default();
    let mut lacking: FxHashMap<Event, usize> = FxHashMap::default();
    for (&event, needed) in &needs {
        lacking.insert(event, needed.len());
        for &other in needed {
            needed_by.entry(other).or_default().push(event);
        }
    }
    let mut free: Vec<Event> =
        needed_by.keys().filter(|it| !needs.contains_key(it)).copied().collect();
    while let Some(event) = free.pop() {
        needs.remove(&event);
        for waiter in needed_by.remove(&event).unwrap_or_default() {
            let count = lacking.entry(waiter).or_default();
            *count -= 1;
            if *count == 0 {
                free.push(waiter);
            }
        }
    }
    needs
}
