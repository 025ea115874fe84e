//! Small, exact names for inputs and derived values. Paths and other keys are interned.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::fmt::Debug;
use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use camino::Utf8Path;
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::project::ProjectPath;

/// An interned path of a file or folder. It holds only in the snapshot that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// What a query can be asked about: a path, or any small value such as a tuple or an id.
pub trait QueryKey: ToOwned<Owned: Send + Sync> + Debug + 'static {
    fn intern(&self, interner: &Interner) -> u32;

    fn as_path(&self) -> Option<&Utf8Path> {
        None
    }
}

impl QueryKey for Utf8Path {
    fn intern(&self, interner: &Interner) -> u32 {
        interner.path(self, false)
    }

    fn as_path(&self) -> Option<&Utf8Path> {
        Some(self)
    }
}

impl<T: Clone + Debug + Eq + Hash + Send + Sync + 'static> QueryKey for T {
    fn intern(&self, interner: &Interner) -> u32 {
        let mut alike = interner.others.entry(FxBuildHasher.hash_one(self)).or_default();
        if let Some((_, id)) = alike.iter().find(|(known, _)| known.downcast_ref() == Some(self)) {
            return *id;
        }
        let id = interner.new_id();
        alike.push((Box::new(self.clone()), id));
        id
    }
}

/// Names an input or a derived value by the numbers of its type and of its key. Notes of these are
/// much of the server's heap, so it is one word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node(u64);

impl Node {
    pub fn new(name: TypeId, key: u32) -> Self {
        Self(u64::from(number_of(name)) << 32 | u64::from(key))
    }

    pub fn key(self) -> u32 {
        self.0 as u32
    }
}

fn number_of(name: TypeId) -> u32 {
    static NAMES: Mutex<Vec<TypeId>> = Mutex::new(Vec::new());
    thread_local! {
        /// Every look-up asks, so each thread keeps the answers.
        static KNOWN: RefCell<FxHashMap<TypeId, u32>> = RefCell::default();
    }
    let register = || {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        names.iter().position(|known| *known == name).unwrap_or_else(|| {
            names.push(name);
            names.len() - 1
        }) as u32
    };
    KNOWN.with_borrow_mut(|known| match known.get(&name) {
        Some(number) => *number,
        None => *known.entry(name).or_insert_with(register),
    })
}

type AnyKey = Box<dyn Any + Send + Sync>;

/// Gives each key a number, which no other key ever gets.
#[derive(Default)]
pub struct Interner {
    /// With whether the number was given out as a `FileId`, and so must stay.
    paths: DashMap<Box<str>, (u32, bool), FxBuildHasher>,
    /// By their hash.
    others: DashMap<u64, Vec<(AnyKey, u32)>, FxBuildHasher>,
    next: AtomicU32,
}

impl Interner {
    pub fn file_id(&self, path: &Utf8Path) -> FileId {
        FileId(self.path(path, true))
    }

    fn path(&self, path: &Utf8Path, must_stay: bool) -> u32 {
        let text = ProjectPath::key(path);
        if let Some(known) = self.paths.get(&*text)
            && (known.1 || !must_stay)
        {
            return known.0;
        }
        let mut entry = self.paths.entry(text.into()).or_insert_with(|| (self.new_id(), false));
        entry.1 |= must_stay;
        entry.0
    }

    fn new_id(&self) -> u32 {
        self.next.fetch_add(1, Ordering::Relaxed)
    }

    /// Drops the keys that are no longer used, such as half-typed paths.
    pub fn retain(&mut self, is_used: impl Fn(u32) -> bool) {
        self.paths.retain(|_, &mut (id, must_stay)| must_stay || is_used(id));
        self.others.retain(|_, alike| {
            alike.retain(|(_, id)| is_used(*id));
            !alike.is_empty()
        });
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.paths.len() + self.others.len()
    }
}
