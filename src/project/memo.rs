//! Remembers derived values and what each one read, so that a change forgets exactly the
//! values it can affect.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

/// Names an input or a derived value: a type and a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64, u64);

impl Key {
    pub fn of<T: 'static>(path: &Utf8Path) -> Self {
        let seed = FxBuildHasher.hash_one(TypeId::of::<T>());
        let hash = xxhash_rust::xxh3::xxh3_128_with_seed(path.as_str().as_bytes(), seed);
        Self(hash as u64, (hash >> 64) as u64)
    }
}

struct Slot {
    type_id: TypeId,
    path: Utf8PathBuf,
    value: OnceLock<Arc<dyn Any + Send + Sync>>,
}

#[derive(Default)]
pub struct Memo {
    slots: DashMap<Key, Arc<Slot>, FxBuildHasher>,
    /// Who read each key. Left empty where nothing will change.
    readers: Option<DashMap<Key, FxHashSet<Key>, FxBuildHasher>>,
    /// Freed only when taken, so that freeing does not delay the answer to an edit.
    forgotten: Vec<Arc<Slot>>,
    edits_since_sweep: usize,
}

/// The fewest edits between two sweeps of the readers.
const SWEEP_INTERVAL: usize = 1000;

thread_local! {
    static COMPUTING: Cell<Option<Key>> = const { Cell::new(None) };
}

/// Restores the outer computation, also after a panic.
struct Computing(Option<Key>);

impl Drop for Computing {
    fn drop(&mut self) {
        COMPUTING.set(self.0);
    }
}

impl Memo {
    pub fn tracking() -> Self {
        Self { readers: Some(DashMap::default()), ..Self::default() }
    }

    /// Notes that the value being computed reads the `T` of `path`.
    pub fn read<T: 'static>(&self, path: &Utf8Path) {
        if let (Some(readers), Some(reader)) = (&self.readers, COMPUTING.get()) {
            readers.entry(Key::of::<T>(path)).or_default().insert(reader);
        }
    }

    pub fn derive<T: Any + Send + Sync>(
        &self,
        path: &Utf8Path,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        self.read::<T>(path);
        let key = Key::of::<T>(path);
        let known = self.slots.get(&key).map(|slot| Arc::clone(&slot));
        let slot = known.unwrap_or_else(|| {
            let (type_id, value) = (TypeId::of::<T>(), OnceLock::new());
            let new = || Arc::new(Slot { type_id, path: path.to_owned(), value });
            Arc::clone(&self.slots.entry(key).or_insert_with(new))
        });
        let value = slot.value.get_or_init(|| {
            let _outer = Computing(COMPUTING.replace(Some(key)));
            Arc::new(compute())
        });
        Arc::clone(value).downcast().expect("a key holds the type that it was made from")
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
    struct Inner(u32);
    struct Outer(u32);

    #[test]
    fn a_change_forgets_its_readers_and_nothing_else() {
        let mut memo = Memo::tracking();
        let outer = |memo: &Memo, path: &str, value: u32| {
            let inner = || {
                memo.read::<Input>(path.into());
                Inner(value)
            };
            memo.derive(path.into(), || Outer(memo.derive(path.into(), inner).0)).0
        };
        assert_eq!([outer(&memo, "a", 1), outer(&memo, "b", 1)], [1, 1]);
        memo.changed::<Input>("a".into());
        assert_eq!([outer(&memo, "a", 2), outer(&memo, "b", 2)], [2, 1]);
    }

    #[test]
    fn edits_leave_no_notes_behind_and_other_values_keep_theirs() {
        let mut memo = Memo::tracking();
        let value = |memo: &Memo, path: &str, value: u32| {
            let compute = || {
                memo.read::<Input>(path.into());
                memo.read::<Input>(format!("half-typed-{value}").as_str().into());
                Inner(value)
            };
            memo.derive(path.into(), compute).0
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
