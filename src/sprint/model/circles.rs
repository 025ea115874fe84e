//! Where prerequisites go round in a circle.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Sprint, Target, Wait};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Event {
    Finish(Target),
    /// The moment from which an epic's stories may start.
    Open(usize),
}

/// For each event that can never come, what it needs.
#[derive(Debug)]
pub struct Circles(FxHashMap<Event, Vec<Event>>);

/// What cannot happen until `wait` is met.
fn held_by(wait: &Wait) -> Event {
    match wait.waiter {
        Target::Epic(index) => Event::Open(index),
        story => Event::Finish(story),
    }
}

impl Circles {
    fn of(sprint: &Sprint) -> Self {
        let mut needs: FxHashMap<Event, Vec<Event>> = FxHashMap::default();
        let mut add = |event, needed| needs.entry(event).or_default().push(needed);
        for wait in &sprint.waits {
            wait.on.into_iter().for_each(|on| add(held_by(wait), Event::Finish(on)));
        }
        for epic in 0..sprint.epics.len() {
            add(Event::Finish(Target::Epic(epic)), Event::Open(epic));
        }
        for (index, story) in sprint.stories.iter().enumerate() {
            let (finish, Some(epic)) = (Event::Finish(Target::Story(index)), story.epic) else {
                continue;
            };
            add(Event::Finish(Target::Epic(epic)), finish);
            add(finish, Event::Open(epic));
        }
        Self(without_reachable(needs))
    }
}

impl Sprint {
    /// The shortest way from what `wait` names back to its waiter.
    pub fn circle(&self, wait: &Wait) -> Option<Vec<Target>> {
        let Circles(stuck) = self.circles.get_or_init(|| Circles::of(self));
        let start = Event::Finish(wait.on?);
        let (mut pending, mut came_from) = (VecDeque::from([start]), FxHashMap::default());
        while let Some(event) = pending.pop_front() {
            if event == held_by(wait) {
                let back = std::iter::successors(Some(event), |it| came_from.get(it).copied());
                let target = |event| match event {
                    Event::Finish(target) => target,
                    Event::Open(epic) => Target::Epic(epic),
                };
                let mut way: Vec<Target> = back.map(target).collect();
                way.reverse();
                return Some(way);
            }
            for &next in stuck.get(&event).into_iter().flatten() {
                if next != start && !came_from.contains_key(&next) {
                    came_from.insert(next, event);
                    pending.push_back(next);
                }
            }
        }
        None
    }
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
