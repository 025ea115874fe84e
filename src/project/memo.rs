//! Remembers derived values and what each one read, so that a change forgets exactly the
//! values it can affect.

use std::any::{Any, TypeId, type_name};
use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{ProjectPath, Snapshot};

/// A value of a path, computed once and again only after something that it read has changed.
pub trait Query: 'static {
    /// Cheap to clone.
    type Value: Clone + Send + Sync;

    /// It must read through `snapshot`, on this thread. Asking for itself is a reported bug.
    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value;
}

/// Names an input or a derived value: a type and a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64, u64);

impl Key {
    pub fn of<T: 'static>(path: &Utf8Path) -> Self {
        let seed = FxBuildHasher.hash_one(TypeId::of::<T>());
        let hash = xxhash_rust::xxh3::xxh3_128_with_seed(ProjectPath::key(path).as_bytes(), seed);
        Self(hash as u64, (hash >> 64) as u64)
    }
}

struct Slot {
    type_id: TypeId,
    path: Utf8PathBuf,
    value: OnceLock<Box<dyn Any + Send + Sync>>,
}

struct Waiter {
    thread: ThreadId,
    begun: Vec<Key>,
    wants: Key,
}

#[derive(Default)]
pub struct Memo {
    slots: DashMap<Key, Arc<Slot>, FxBuildHasher>,
    /// Who read each key. Left empty where nothing will change.
    readers: Option<DashMap<Key, FxHashSet<Key>, FxBuildHasher>>,
    /// Freed only when taken, so that freeing does not delay the answer to an edit.
    forgotten: Vec<Arc<Slot>>,
    /// The threads that wait for a value which another has begun.
    waiting: Mutex<Vec<Waiter>>,
    edits_since_sweep: usize,
}

/// The fewest edits between two sweeps of the readers.
const SWEEP_INTERVAL: usize = 1000;

thread_local! {
    /// The values that this thread has begun, the innermost last.
    static COMPUTING: RefCell<Vec<Key>> = const { RefCell::new(Vec::new()) };
}

/// Returns to the outer computation, also after a panic.
struct Computing;

impl Drop for Computing {
    fn drop(&mut self) {
        COMPUTING.with_borrow_mut(Vec::pop);
    }
}

impl Memo {
    pub fn tracking() -> Self {
        Self { readers: Some(DashMap::default()), ..Self::default() }
    }

    /// Notes that the value being computed reads the `T` of `path`.
    pub fn read<T: 'static>(&self, path: &Utf8Path) {
        if let Some(readers) = &self.readers
            && let Some(reader) = COMPUTING.with_borrow(|begun| begun.last().copied())
        {
            readers.entry(Key::of::<T>(path)).or_default().insert(reader);
        }
    }

    /// The value that `Name` has for `path`.
    pub fn get<Name: 'static, Value: Any + Clone + Send + Sync>(
        &self,
        path: &Utf8Path,
        compute: impl FnOnce() -> Value,
    ) -> Value {
        self.read::<Name>(path);
        let key = Key::of::<Name>(path);
        let known = self.slots.get(&key).map(|slot| Arc::clone(&slot));
        let mut is_begun = true;
        let slot = known.unwrap_or_else(|| {
            let new = || {
                is_begun = false;
                let (type_id, path) = (TypeId::of::<Name>(), path.to_owned());
                Arc::new(Slot { type_id, path, value: OnceLock::new() })
            };
            Arc::clone(&self.slots.entry(key).or_insert_with(new))
        });
        let waits = is_begun && slot.value.get().is_none();
        assert!(!waits || self.may_wait_for(key), "{} of {path} needs itself", type_name::<Name>());
        let value = slot.value.get_or_init(|| {
            if waits {
                self.stop_waiting();
            }
            COMPUTING.with_borrow_mut(|begun| begun.push(key));
            let _computing = Computing;
            Box::new(compute())
        });
        if waits {
            self.stop_waiting();
        }
        value.downcast_ref::<Value>().expect("a name has one type of value").clone()
    }

    /// Notes that this thread waits for `key`, unless that would close a circle.
    fn may_wait_for(&self, key: Key) -> bool {
        let begun = COMPUTING.with_borrow(Vec::clone);
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let next = |key: &Key| waiting.iter().find(|it| it.begun.contains(key)).map(|it| it.wants);
        if std::iter::successors(Some(key), next).any(|wanted| begun.contains(&wanted)) {
            return false;
        }
        waiting.push(Waiter { thread: thread::current().id(), begun, wants: key });
        true
    }

    fn stop_waiting(&self) {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.retain(|it| it.thread != thread::current().id());
    }

    /// Forgets everything that read the `T` of `path`, directly or not.
    pub fn changed<T: 'static>(&mut self, path: &Utf8Path) {
        let Some(readers) = &self.readers else {
            return self.slots.clear();
        };
        let mut pending = vec![Key::of::<T>(path)];
        while let Some(key) = pending.pop() {
            if let Some((_, slot)) = self.slots.remove(&key) {
                self.forgotten.push(slot);
            }
            pending.extend(readers.remove(&key).into_iter().flat_map(|(_, readers)| readers));
        }
    }

    /// `changed`, for an input that changes all day. Each text may read keys that no other will,
    /// such as a half-typed path, so now and then the notes of forgotten readers are dropped.
    pub fn edited<T: 'static>(&mut self, path: &Utf8Path) {
        self.changed::<T>(path);
        let Some(readers) = &self.readers else { return };
        self.edits_since_sweep += 1;
        // A sweep visits every note, so a larger project gets fewer.
        if self.edits_since_sweep >= SWEEP_INTERVAL && self.edits_since_sweep >= readers.len() / 32
        {
            self.edits_since_sweep = 0;
            readers.retain(|_, readers| {
                readers.retain(|reader| self.slots.contains_key(reader));
                !readers.is_empty()
            });
        }
    }

    pub fn take_forgotten(&mut self) -> Vec<(TypeId, Utf8PathBuf)> {
        self.forgotten.drain(..).map(|slot| (slot.type_id, slot.path.clone())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Input;
    struct Inner;
    struct Outer;

    #[test]
    fn a_change_forgets_its_readers_and_nothing_else() {
        let mut memo = Memo::tracking();
        let outer = |memo: &Memo, path: &str, value: u32| {
            let inner = || {
                memo.read::<Input>(path.into());
                value
            };
            memo.get::<Outer, _>(path.into(), || memo.get::<Inner, _>(path.into(), inner))
        };
        assert_eq!([outer(&memo, "a", 1), outer(&memo, "b", 1)], [1, 1]);
        memo.changed::<Input>("a".into());
        assert_eq!([outer(&memo, "a", 2), outer(&memo, "b", 2)], [2, 1]);
    }

    #[test]
    #[should_panic(expected = "Outer of a needs itself")]
    fn a_circle_is_reported() {
        let memo = Memo::default();
        let outer_again = || memo.get::<Outer, _>("a".into(), || 0);
        memo.get::<Outer, _>("a".into(), || memo.get::<Inner, _>("a".into(), outer_again));
    }

    #[test]
    fn a_circle_through_two_threads_stops_one_of_them() {
        let (memo, both_begun) = (Memo::default(), std::sync::Barrier::new(2));
        let ask = |own: &str, other: &str| {
            memo.get::<Outer, _>(own.into(), || {
                both_begun.wait();
                memo.get::<Outer, _>(other.into(), || 0)
            })
        };
        let failed = thread::scope(|scope| {
            [scope.spawn(|| ask("a", "b")), scope.spawn(|| ask("b", "a"))]
                .map(|it| it.join().is_err())
        });
        assert_ne!(failed[0], failed[1]);
    }

    #[test]
    fn edits_leave_no_notes_behind_and_other_values_keep_theirs() {
        let mut memo = Memo::tracking();
        let value = |memo: &Memo, path: &str, value: u32| {
            let compute = || {
                memo.read::<Input>(path.into());
                memo.read::<Input>(format!("half-typed-{value}").as_str().into());
                value
            };
            memo.get::<Inner, _>(path.into(), compute)
        };
        value(&memo, "other", 0);
        for edit in 1..=5 * SWEEP_INTERVAL as u32 {
            assert_eq!(value(&memo, "open", edit), edit);
            memo.edited::<Input>("open".into());
        }
        assert_eq!(memo.readers.as_ref().map(DashMap::len), Some(2));
        assert_eq!(value(&memo, "other", 1), 0);
        memo.changed::<Input>("other".into());
        assert_eq!(value(&memo, "other", 1), 1);
    }
}
