//! Where prerequisites go round in a circle.

use std::collections::VecDeque;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Sprint, Target, Wait};

/// The search for one circle's way stops here, or a circle through every story would cost their
/// square.
const MAX_SEARCHED: usize = 200;
const MAX_SHOWN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Event {
    Finish(Target),
    /// The moment from which an epic's stories may start.
    Open(usize),
}

#[derive(Debug)]
pub struct Circles {
    needs: DiGraphMap<Event, (), FxBuildHasher>,
    /// Events that need each other, in any number of steps, share a number.
    components: FxHashMap<Event, usize>,
}

pub struct Circle {
    /// The shortest way from what a wait names back to its waiter; of a very long one, its ends.
    pub way: Vec<Target>,
    is_whole: bool,
    component: usize,
}

/// What cannot happen until `wait` is met.
fn held_by(wait: &Wait) -> Event {
    match wait.waiter {
        Target::Epic(index) => Event::Open(index),
        story => Event::Finish(story),
    }
}

impl Circles {
    fn of(sprint: &Sprint) -> Self {
        let mut needs = DiGraphMap::default();
        let mut add = |event, needed| _ = needs.add_edge(event, needed, ());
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
        let components = (kosaraju_scc(&needs).into_iter().enumerate())
            .flat_map(|(number, events)| events.into_iter().map(move |event| (event, number)))
            .collect();
        Self { needs, components }
    }

    fn way(&self, start: Event, end: Event) -> Option<Vec<Target>> {
        let (mut pending, mut came_from) = (VecDeque::from([start]), FxHashMap::default());
        while let Some(event) = pending.pop_front().filter(|_| came_from.len() < MAX_SEARCHED) {
            if event == end {
                let back = std::iter::successors(Some(event), |it| came_from.get(it).copied());
                let target = |event| match event {
                    Event::Finish(target) => target,
                    Event::Open(epic) => Target::Epic(epic),
                };
                let mut way: Vec<Target> = back.map(target).collect();
                way.reverse();
                return Some(way);
            }
            for next in self.needs.neighbors(event) {
                let is_new = next != start && !came_from.contains_key(&next);
                if is_new && self.components[&next] == self.components[&start] {
                    came_from.insert(next, event);
                    pending.push_back(next);
                }
            }
        }
        None
    }
}

impl Sprint {
    pub fn circle(&self, wait: &Wait) -> Option<Circle> {
        let circles = self.circles.get_or_init(|| Circles::of(self));
        let (on, end) = (wait.on?, held_by(wait));
        let component = circles.components[&end];
        (circles.components[&Event::Finish(on)] == component).then(|| {
            let way = circles.way(Event::Finish(on), end);
            Circle { is_whole: way.is_some(), way: way.unwrap_or(vec![on, wait.waiter]), component }
        })
    }
}

impl Circle {
    /// Its way by name, with `…` for the middle of a long one.
    pub fn labels<'a>(&self, sprint: &'a Sprint) -> Vec<&'a str> {
        let mut labels: Vec<&str> = self.way.iter().map(|&it| sprint.label(it)).collect();
        let last = labels.len() - 1;
        if !self.is_whole || last >= MAX_SHOWN {
            labels.splice(last.min(MAX_SHOWN - 1)..last, ["…"]);
        }
        labels
    }

    /// The same for each wait of one circle.
    pub fn key(mut self) -> String {
        self.way.sort();
        format!("{} {:?}", self.component, self.is_whole.then_some(self.way))
    }
}
