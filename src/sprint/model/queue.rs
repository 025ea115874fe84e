//! What is under way, what waits for what, and what comes next.

use rustc_hash::FxHashSet;

use super::{Membership, Sprint, Story, Target, Until, Wait};
use crate::language::Status;

/// The lists that open stories fall into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    /// In progress or in review.
    UnderWay,
    ReadyToStart,
    ReadyToRefine,
    Blocked,
}

impl Sprint {
    /// `None` for a story that is finished, put off, in the backlog or not to be trusted.
    pub fn queue(&self, index: usize) -> Option<Queue> {
        let story = &self.stories[index];
        let status = story.status.filter(|it| !it.is_finished() && !it.is_shelved())?;
        if story.contradiction.is_some() || story.membership == Membership::Untracked {
            None
        } else if status == Status::Blocked || story.obstacle.is_some() {
            Some(Queue::Blocked)
        } else if !status.is_unbegun() {
            Some(Queue::UnderWay)
        } else if story.ready.is_some() && self.unmet(index).next().is_some() {
            Some(Queue::Blocked)
        } else {
            story.ready
        }
    }

    /// The prerequisites of a story and of its epic that still hold it back.
    pub fn unmet(&self, index: usize) -> impl Iterator<Item = &Wait> {
        let gates = self.stories[index].epic.map_or(&[][..], |it| self.waits_of(Target::Epic(it)));
        let all = self.waits_of(Target::Story(index)).iter().chain(gates);
        all.filter(|wait| !wait.on.is_some_and(|on| self.is_met(on, wait.until)))
    }

    pub fn is_met(&self, target: Target, until: Until) -> bool {
        match (self.status(target), until) {
            (Some(Status::Done), _) | (None | Some(Status::Closed), Until::Settled) => true,
            (Some(Status::Review), Until::Settled | Until::Built) => {
                matches!(target, Target::Story(_))
            }
            _ => false,
        }
    }

    /// The names of what a story waits for, each once.
    pub fn waiting_on(&self, index: usize) -> Vec<&str> {
        let mut seen = FxHashSet::default();
        let unmet = self.unmet(index);
        let names = unmet.map(|wait| wait.on.map_or(&*wait.written, |on| self.label(on)));
        names.filter(|name| seen.insert(*name)).collect()
    }

    /// Why a story cannot go on, in a few words.
    pub fn obstacle(&self, index: usize) -> String {
        match (&self.stories[index].obstacle, &self.waiting_on(index)[..]) {
            (Some(obstacle), _) => obstacle.clone(),
            (None, []) => "marked as blocked".to_owned(),
            (None, awaited) => format!("waits on {}", awaited.join(", ")),
        }
    }

    /// "story 1.4 waits for 1.3 (blocked)", if it does.
    pub fn waiting(&self, index: usize) -> Option<String> {
        let described = |wait: &Wait| match wait.on {
            Some(Target::Story(on)) => {
                format!("{} ({})", self.stories[on].id, self.stories[on].word)
            }
            Some(epic) => self.label(epic).to_owned(),
            None => wait.written.clone(),
        };
        let awaited: Vec<_> = self.unmet(index).map(described).collect();
        let id = &self.stories[index].id;
        (!awaited.is_empty()).then(|| format!("story {id} waits for {}", awaited.join(", ")))
    }

    /// Work under way comes before new work, and counted stories before the others.
    pub fn next(&self) -> Option<usize> {
        let of = |membership| {
            let under_way = |status| {
                let open =
                    self.members(membership).filter(move |(_, it)| it.status == Some(status));
                open.filter(|&(index, _)| self.queue(index) == Some(Queue::UnderWay))
            };
            let in_review = under_way(Status::Review).filter(|(_, it)| !self.is_left_behind(it));
            let first = under_way(Status::InProgress).chain(in_review).next();
            first.map(|(index, _)| index).or_else(|| self.startable(membership).next())
        };
        of(Membership::Counted).or_else(|| of(Membership::Beside))
    }

    /// The story that `sprint start` takes: the next one that has no file.
    pub fn next_to_start(&self) -> Option<usize> {
        let mut candidates = self.next().into_iter().chain(self.startable(Membership::Counted));
        candidates.find(|&index| {
            let story = &self.stories[index];
            // It refuses an id that several stories have.
            story.file.is_none()
                && story.is_counted()
                && self.find_story(story.unique_name()).is_ok()
        })
    }

    fn members(&self, membership: Membership) -> impl Iterator<Item = (usize, &Story)> {
        self.stories.iter().enumerate().filter(move |(_, it)| it.membership == membership)
    }

    /// The stories that nothing keeps from beginning, the best prepared first.
    fn startable(&self, membership: Membership) -> impl Iterator<Item = usize> {
        let is_free = |index: usize, story: &Story| {
            story.is_unbegun()
                && story.obstacle.is_none()
                && story.contradiction.is_none()
                && self.unmet(index).next().is_none()
        };
        [Some(Queue::ReadyToStart), Some(Queue::ReadyToRefine), None].into_iter().flat_map(
            move |ready| {
                let alike = self.members(membership).filter(move |(_, it)| it.ready == ready);
                alike.filter(move |&(index, story)| is_free(index, story)).map(|(index, _)| index)
            },
        )
    }

    /// Whether a story in review waits only for a person's word: it is `built`, or the team has
    /// gone on through the next two epics.
    fn is_left_behind(&self, story: &Story) -> bool {
        let beyond = story.epic.and_then(|own| self.epics.get(own + 1..own + 3));
        story.is_built()
            || story.epic.is_none()
            || beyond.is_some_and(|epics| epics.iter().all(|it| it.has_progress))
    }
}
