//! How a change spreads to the values that read it.
//!
//! A reader is forgotten, and then its own readers are, until a value with a cutoff is reached.
//! That value may come out the same. So all beyond it keep their results, on that condition.

use std::any::TypeId;
use std::sync::{Arc, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::keys::Node;
use super::{Condition, Memo, Previous, Slot};

/// The fewest edits between two sweeps of the readers.
pub const SWEEP_INTERVAL: usize = 1000;
/// A value with more is computed again, so that many changes times many readers is never the cost.
pub const MAX_CONDITIONS: usize = 8;

/// What a change has done to one value.
enum Effect<Db> {
    /// It was reached before, and so were its readers.
    None,
    /// It has a cutoff. Its readers hold if it comes out the same.
    Cutoff(Condition<Db>),
    /// It holds on the condition by which it was reached, and so do its readers.
    Conditional,
    Forgotten,
}

impl<Db> Memo<Db> {
    /// Outdates everything that read the `T` of `path`, directly or not.
    pub fn changed<T: 'static>(&mut self, path: &Utf8Path) {
        let Some(readers) = self.readers.take() else {
            return self.slots.clear();
        };
        let mut pending = vec![(self.node::<T, _>(path), None::<Condition<Db>>)];
        let mut passed = FxHashSet::default();
        while let Some((node, condition)) = pending.pop() {
            let (effect, reached_by) = (self.outdate(node, condition.as_ref()), condition);
            let (condition, keeps_readers) = match (effect, reached_by) {
                (Some(Effect::None), _) => continue,
                (Some(Effect::Cutoff(own)), _) => (Some(own), false),
                (Some(Effect::Conditional), condition) => (condition, true),
                // It was evicted, and what was made from it may live on.
                (None, Some(condition)) if passed.insert((node, condition.node)) => {
                    (Some(condition), true)
                }
                (None, Some(_)) => continue,
                (Some(Effect::Forgotten), _) | (None, None) => (None, false),
            };
            if let Some(all) = readers.get(&node) {
                all.for_each(|reader| pending.push((reader, condition.clone())));
            }
            // Those that are computed again, or test their condition, read it again.
            if !keeps_readers {
                readers.remove(&node);
            }
        }
        self.readers = Some(readers);
    }

    /// With no `condition`, something that `node` read has changed for sure. `None` if it has no slot.
    fn outdate(&mut self, node: Node, condition: Option<&Condition<Db>>) -> Option<Effect<Db>> {
        let mut entry = self.slots.get_mut(&node)?;
        let Slot { value, previous, renewal, recall } =
            Arc::get_mut(&mut entry).expect("only a computation shares a slot");
        let previous = previous.get_mut().unwrap_or_else(PoisonError::into_inner);
        let was_current = previous.is_none();
        if was_current {
            self.outdated.extend(renewal.as_deref().cloned());
            let conditions = Some(Vec::new());
            *previous = value.take().map(|value| Box::new(Previous { value, conditions }));
        }
        if let Some(previous) = previous {
            let is_new = previous.add(condition);
            match recall {
                Some(recall) if was_current => {
                    let (stamp, recall) = (previous.value.stamp, Arc::clone(recall));
                    return Some(Effect::Cutoff(Condition { node, stamp, recall }));
                }
                Some(_) => return Some(Effect::None),
                None if previous.conditions.is_none() => {}
                None => return Some(if is_new { Effect::Conditional } else { Effect::None }),
            }
        }
        drop(entry);
        self.forgotten.extend(self.slots.remove(&node).map(|(_, slot)| slot));
        Some(Effect::Forgotten)
    }

    /// `changed`, for an input that changes all day. Each text may read inputs that no other will,
    /// such as a half-typed path, so now and then the notes of forgotten readers are dropped.
    pub fn edited<T: 'static>(&mut self, path: &Utf8Path) {
        self.changed::<T>(path);
        let Some(readers) = &self.readers else { return };
        self.edits_since_sweep += 1;
        // A sweep visits every note, so a larger project gets fewer.
        if self.edits_since_sweep < SWEEP_INTERVAL || self.edits_since_sweep < readers.len() / 32 {
            return;
        }
        self.edits_since_sweep = 0;
        // A value that was evicted has no slot, and still has readers.
        let read: FxHashSet<Node> = readers.iter().map(|entry| *entry.key()).collect();
        let matters = |reader: &Node| self.slots.contains_key(reader) || read.contains(reader);
        readers.retain(|_, readers| readers.retain(matters));
        let noted = readers.iter().map(|entry| entry.key().key());
        let used: FxHashSet<_> = self.slots.iter().map(|it| it.key().key()).chain(noted).collect();
        self.interner.retain(|key| used.contains(&key));
    }

    /// The type and path of each value to be renewed that was outdated since the last call.
    pub fn take_outdated(&mut self) -> Vec<(TypeId, Utf8PathBuf)> {
        self.forgotten.clear();
        std::mem::take(&mut self.outdated)
    }
}

impl<Db> Previous<Db> {
    /// Tells whether `condition` is a new one. With none, the value no longer holds on any.
    fn add(&mut self, condition: Option<&Condition<Db>>) -> bool {
        match (&mut self.conditions, condition) {
            (Some(all), Some(new)) if all.iter().any(|known| known.node == new.node) => {
                return false;
            }
            (Some(all), Some(new)) if all.len() < MAX_CONDITIONS => all.push(new.clone()),
            _ => self.conditions = None,
        }
        true
    }
}
