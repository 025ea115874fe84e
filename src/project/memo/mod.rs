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
    const UPKEEP: Upkeep = Upkeep::Kept;

    /// It must read through `snapshot`, on this thread. Asking for itself is a reported bug.
    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value;
}

/// What becomes of a value between changes, in a snapshot that follows them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Upkeep {
    Kept,
    /// It holds a file's text, or as much. `shed` drops it, and keeps what was made from it.
    Bulky,
    /// Once it is outdated `take_forgotten` names it, so that it can be computed ahead of need.
    Renewed,
}

/// Names an input or a derived value: a type and a path. Notes of keys are a third of the server's
/// heap, so it is short. Among a million, two are the same once in 30 million times.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of<T: 'static>(path: &Utf8Path) -> Self {
        let seed = FxBuildHasher.hash_one(TypeId::of::<T>());
        Self(xxhash_rust::xxh3::xxh3_64_with_seed(ProjectPath::key(path).as_bytes(), seed))
    }
}

struct Slot {
    /// Its type and path, if it is to be renewed.
    name: Option<Box<(TypeId, Utf8PathBuf)>>,
    value: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// Most keys have one reader, and a set would be most of their cost.
enum Readers {
    One(Key),
    Many(Box<FxHashSet<Key>>),
}

impl Readers {
    fn add(&mut self, reader: Key) {
        match self {
            Self::One(only) if *only == reader => {}
            Self::One(only) => *self = Self::Many(Box::new([*only, reader].into_iter().collect())),
            Self::Many(all) => _ = all.insert(reader),
        }
    }

    /// Tells whether any is left.
    fn retain(&mut self, is_kept: impl Fn(&Key) -> bool) -> bool {
        match self {
            Self::One(only) => is_kept(only),
            Self::Many(all) => {
                all.retain(is_kept);
                !all.is_empty()
            }
        }
    }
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
    readers: Option<DashMap<Key, Readers, FxBuildHasher>>,
    bulky: Mutex<FxHashSet<Key>>,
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
        if self.readers.is_some() {
            self.note_reading(Key::of::<T>(path));
        }
    }

    fn note_reading(&self, key: Key) {
        if let Some(readers) = &self.readers
            && let Some(reader) = COMPUTING.with_borrow(|begun| begun.last().copied())
        {
            readers.entry(key).or_insert(Readers::One(reader)).add(reader);
        }
    }

    /// The value that `Name` has for `path`.
    pub fn get<Name: 'static, Value: Any + Clone + Send + Sync>(
        &self,
        path: &Utf8Path,
        upkeep: Upkeep,
        compute: impl FnOnce() -> Value,
    ) -> Value {
        let key = Key::of::<Name>(path);
        self.note_reading(key);
        let known = self.slots.get(&key).map(|slot| Arc::clone(&slot));
        let mut is_begun = true;
        let slot = known.unwrap_or_else(|| {
            let new = || {
                is_begun = false;
                let name = (upkeep == Upkeep::Renewed)
                    .then(|| Box::new((TypeId::of::<Name>(), path.to_owned())));
                Arc::new(Slot { name, value: OnceLock::new() })
            };
            Arc::clone(&self.slots.entry(key).or_insert_with(new))
        });
        let waits = is_begun && slot.value.get().is_none();
        assert!(!waits || self.may_wait_for(key), "{} of {path} needs itself", type_name::<Name>());
        let value = slot.value.get_or_init(|| {
            if waits {
                self.stop_waiting();
            }
            if upkeep == Upkeep::Bulky && self.readers.is_some() {
                self.bulky.lock().unwrap_or_else(PoisonError::into_inner).insert(key);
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

    /// Runs `read`. Once anything that it read has changed, `take_forgotten` gives `Name` and `path`.
    pub fn follow<Name: 'static, T>(&self, path: &Utf8Path, read: impl FnOnce() -> T) -> T {
        let key = Key::of::<Name>(path);
        let name = Some(Box::new((TypeId::of::<Name>(), path.to_owned())));
        self.slots.insert(key, Arc::new(Slot { name, value: OnceLock::new() }));
        self.on_behalf_of::<Name, _>(path, read)
    }

    /// Runs `read` as a late part of the value that `Name` has for `path`.
    pub fn on_behalf_of<Name: 'static, T>(&self, path: &Utf8Path, read: impl FnOnce() -> T) -> T {
        if self.readers.is_none() {
            return read();
        }
        COMPUTING.with_borrow_mut(|begun| begun.push(Key::of::<Name>(path)));
        let _computing = Computing;
        read()
    }

    /// Drops the bulky values. The notes of what they read stay, so a change still reaches
    /// everything that was made from them.
    pub fn shed(&mut self) {
        for key in self.bulky.get_mut().unwrap_or_else(PoisonError::into_inner).drain() {
            self.slots.remove(&key);
        }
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
            match readers.remove(&key) {
                Some((_, Readers::One(reader))) => pending.push(reader),
                Some((_, Readers::Many(all))) => pending.extend(*all),
                None => {}
            }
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
            // A value that was shed has no slot, and still has readers.
            let read: FxHashSet<Key> = readers.iter().map(|it| *it.key()).collect();
            let matters = |reader: &Key| self.slots.contains_key(reader) || read.contains(reader);
            readers.retain(|_, readers| readers.retain(matters));
        }
    }

    pub fn take_forgotten(&mut self) -> Vec<(TypeId, Utf8PathBuf)> {
        self.forgotten.drain(..).filter_map(|slot| slot.name.as_deref().cloned()).collect()
    }
}

#[cfg(test)]
mod tests;
