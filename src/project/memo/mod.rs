//! Remembers derived values and what each one read, so that a change outdates exactly the
//! values it can affect.

mod changes;
mod keys;
mod readers;
mod threads;

use std::any::{Any, TypeId, type_name};
use std::borrow::Borrow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use self::keys::{FileId, QueryKey};
use self::keys::{Interner, Node};
use self::readers::Readers;
use self::threads::{Computing, Waiting};

/// What becomes of a value between changes, in a snapshot that follows them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Upkeep {
    Kept,
    /// It holds a file's text, or as much. `evict` drops it, and keeps what was made from it.
    Bulky,
    /// Once it is outdated `take_outdated` names it, so that it can be computed ahead of need.
    /// Its key must be a path.
    Renewed,
}

/// Tells whether a new value is the same as the old one in all that a reader can see.
pub type Cutoff<Value> = Option<fn(&Value, &Value) -> bool>;

/// How one type of value is computed from the database `Db`, and kept.
pub struct Recipe<Db, Key: ?Sized, Value> {
    pub compute: fn(&Db, &Key) -> Value,
    pub upkeep: Upkeep,
    pub cutoff: Cutoff<Value>,
}

pub struct Memo<Db> {
    interner: Interner,
    slots: DashMap<Node, Arc<Slot<Db>>, FxBuildHasher>,
    /// Who read each input and value. `None` where nothing will change.
    readers: Option<DashMap<Node, Readers, FxBuildHasher>>,
    bulky: Mutex<FxHashSet<Node>>,
    outdated: Vec<(TypeId, Utf8PathBuf)>,
    /// Freed only later, so that freeing does not delay the answer to an edit.
    forgotten: Vec<Arc<Slot<Db>>>,
    waiting: Waiting,
    next_stamp: AtomicU64,
    edits_since_sweep: usize,
}

type AnyValue = Box<dyn Any + Send + Sync>;
/// Brings one value up to date, and gives its stamp.
type Recall<Db> = Arc<dyn Fn(&Memo<Db>, &Db) -> u64 + Send + Sync>;

struct Slot<Db> {
    value: OnceLock<Stamped>,
    previous: Mutex<Option<Box<Previous<Db>>>>,
    /// Its type and path, if it is to be renewed.
    renewal: Option<Box<(TypeId, Utf8PathBuf)>>,
    /// Only a value with a cutoff has one.
    recall: Option<Recall<Db>>,
}

struct Stamped {
    value: AnyValue,
    /// It stays for as long as the value comes out the same.
    stamp: u64,
}

/// What a slot held before a change.
struct Previous<Db> {
    value: Stamped,
    /// The value is still right if all of these hold. With `None` it has to be computed again.
    conditions: Option<Vec<Condition<Db>>>,
}

/// That a value with a cutoff still has its stamp.
struct Condition<Db> {
    node: Node,
    stamp: u64,
    recall: Recall<Db>,
}

impl<Db> Clone for Condition<Db> {
    fn clone(&self) -> Self {
        Self { recall: Arc::clone(&self.recall), ..*self }
    }
}

impl<Db> Default for Memo<Db> {
    fn default() -> Self {
        Self {
            interner: Interner::default(),
            slots: DashMap::default(),
            readers: None,
            bulky: Mutex::default(),
            outdated: Vec::new(),
            forgotten: Vec::new(),
            waiting: Waiting::default(),
            next_stamp: AtomicU64::new(0),
            edits_since_sweep: 0,
        }
    }
}

impl<Db> Slot<Db> {
    fn new(renewal: Option<(TypeId, &Utf8Path)>, recall: Option<Recall<Db>>) -> Arc<Self> {
        let renewal = renewal.map(|(name, path)| Box::new((name, path.to_owned())));
        Arc::new(Self { value: OnceLock::new(), previous: Mutex::new(None), renewal, recall })
    }
}

impl<Db> Memo<Db> {
    pub fn tracking() -> Self {
        Self { readers: Some(DashMap::default()), ..Self::default() }
    }

    pub fn file_id(&self, path: &Utf8Path) -> FileId {
        self.interner.file_id(path)
    }

    fn node<Name: 'static, Key: QueryKey + ?Sized>(&self, key: &Key) -> Node {
        Node::new(TypeId::of::<Name>(), key.intern(&self.interner))
    }

    /// Notes that the value being computed reads the `T` of `path`.
    pub fn read<T: 'static>(&self, path: &Utf8Path) {
        self.note_reading(|| self.node::<T, _>(path));
    }

    fn note_reading(&self, node: impl FnOnce() -> Node) {
        if let Some(readers) = &self.readers
            && let Some(reader) = Computing::innermost()
        {
            readers.entry(node()).or_insert(Readers::One(reader)).add(reader);
        }
    }

    /// The value that `Name` has for `key`, with its stamp.
    pub fn get<Name: 'static, Key: QueryKey + ?Sized, Value: Any + Clone + Send + Sync>(
        &self,
        db: &Db,
        key: &Key,
        Recipe { compute, upkeep, cutoff }: Recipe<Db, Key, Value>,
    ) -> (Value, u64)
    where
        Db: 'static,
    {
        fn typed<Value: Any>(value: &AnyValue) -> &Value {
            value.downcast_ref().expect("a name has one type of value")
        }
        let node = self.node::<Name, _>(key);
        self.note_reading(|| node);
        if let Some(slot) = self.slots.get(&node)
            && let Some(known) = slot.value.get()
        {
            return (typed::<Value>(&known.value).clone(), known.stamp);
        }
        let new_slot = || {
            let is_tracking = self.readers.is_some();
            let renewed = key.as_path().filter(|_| is_tracking && upkeep == Upkeep::Renewed);
            let recall = (is_tracking && cutoff.is_some()).then(|| -> Recall<Db> {
                let key = key.to_owned();
                Arc::new(move |memo, db| {
                    let recipe = Recipe { compute, upkeep, cutoff };
                    memo.get::<Name, Key, Value>(db, key.borrow(), recipe).1
                })
            });
            Slot::new(renewed.map(|path| (TypeId::of::<Name>(), path)), recall)
        };
        let is_same =
            |old: &AnyValue, new: &AnyValue| cutoff.is_some_and(|eq| eq(typed(old), typed(new)));
        let slot = self.fill(db, node, upkeep, &new_slot, &|| Box::new(compute(db, key)), &is_same);
        let Some(known) = slot.as_ref().and_then(|slot| slot.value.get()) else {
            panic!("{} of {key:?} needs itself", type_name::<Name>())
        };
        (typed::<Value>(&known.value).clone(), known.stamp)
    }

    /// The slot of `node` with its value, or `None` if waiting for that would close a circle.
    fn fill(
        &self,
        db: &Db,
        node: Node,
        upkeep: Upkeep,
        new_slot: &dyn Fn() -> Arc<Slot<Db>>,
        compute: &dyn Fn() -> AnyValue,
        is_same: &dyn Fn(&AnyValue, &AnyValue) -> bool,
    ) -> Option<Arc<Slot<Db>>> {
        let entry = self.slots.entry(node);
        let may_be_begun = matches!(entry, dashmap::Entry::Occupied(_));
        let slot = Arc::clone(&entry.or_insert_with(new_slot));
        if may_be_begun && !self.waiting.try_start(node) {
            return None;
        }
        slot.value.get_or_init(|| {
            if may_be_begun {
                self.waiting.stop();
            }
            if upkeep == Upkeep::Bulky && self.readers.is_some() {
                self.bulky.lock().unwrap_or_else(PoisonError::into_inner).insert(node);
            }
            let _computing = Computing::begin(node);
            let holds = |it: &Condition<Db>| (it.recall)(self, db) == it.stamp;
            let previous = slot.previous.lock().unwrap_or_else(PoisonError::into_inner).take();
            let old = match previous.map(|previous| *previous) {
                Some(Previous { value, conditions: Some(all) }) if all.iter().all(holds) => {
                    return value;
                }
                previous => previous.map(|previous| previous.value),
            };
            let value = compute();
            old.filter(|old| is_same(&old.value, &value)).unwrap_or_else(|| Stamped {
                value,
                stamp: self.next_stamp.fetch_add(1, Ordering::Relaxed),
            })
        });
        if may_be_begun {
            self.waiting.stop();
        }
        Some(slot)
    }

    /// Runs `read`. Once anything that it read has changed, `take_outdated` gives `Name` and `path`.
    pub fn follow<Name: 'static, T>(&self, path: &Utf8Path, read: impl FnOnce() -> T) -> T {
        let slot = Slot::new(Some((TypeId::of::<Name>(), path)), None);
        self.slots.insert(self.node::<Name, _>(path), slot);
        self.on_behalf_of::<Name, _>(path, read)
    }

    /// Runs `read` as a late part of the value that `Name` has for `path`.
    pub fn on_behalf_of<Name: 'static, T>(&self, path: &Utf8Path, read: impl FnOnce() -> T) -> T {
        let _computing =
            self.readers.is_some().then(|| Computing::begin(self.node::<Name, _>(path)));
        read()
    }

    /// Drops the bulky values. The notes of what they read stay, so a change still reaches
    /// everything that was made from them.
    pub fn evict(&mut self) {
        for node in self.bulky.get_mut().unwrap_or_else(PoisonError::into_inner).drain() {
            self.slots.remove(&node);
        }
    }
}

#[cfg(test)]
mod tests;
