//! Values that are derived from a snapshot, and remembered.

use std::any::TypeId;

use camino::{Utf8Path, Utf8PathBuf};

use super::Snapshot;
use crate::project::ProjectPath;
use crate::project::memo::{Cutoff, FileId, QueryKey, Recipe, Upkeep};

/// A value of a key, computed once and again only after something that it read has changed.
///
/// The key is a path unless the query says otherwise, as in `impl Query<(Utf8PathBuf, u32)>`.
pub trait Query<Key: QueryKey + ?Sized = Utf8Path>: 'static {
    /// Cheap to clone.
    type Value: Clone + Send + Sync;
    const UPKEEP: Upkeep = Upkeep::Kept;
    /// With `Some(PartialEq::eq)`, nothing that read the value is computed again while it comes out
    /// the same. That pays where it has many readers, and changes less often than what it reads.
    const CUTOFF: Cutoff<Self::Value> = None;

    /// It must read through `snapshot`, on this thread. Asking for itself is a reported bug.
    fn compute(snapshot: &Snapshot, key: &Key) -> Self::Value;
}

impl Snapshot {
    pub fn get<Q: Query>(&self, path: &Utf8Path) -> Q::Value {
        self.get_by::<Q, _>(Utf8Path::new(&ProjectPath::key(path)))
    }

    /// `get`, for a key that is no path.
    pub fn get_by<Q: Query<Key>, Key: QueryKey + ?Sized>(&self, key: &Key) -> Q::Value {
        let recipe = Recipe { compute: Q::compute, upkeep: Q::UPKEEP, cutoff: Q::CUTOFF };
        self.memo.get::<Q, _, _>(self, key, recipe).0
    }

    /// The path is kept for as long as the snapshot, so it should be one that exists.
    pub fn file_id(&self, path: &Utf8Path) -> FileId {
        self.memo.file_id(path)
    }

    /// Runs `read`, which has a state of its own and so can be no query. Once anything that it
    /// read has changed, `take_outdated` gives `Name` and `path`.
    pub fn follow<Name: 'static, T>(&self, path: &Utf8Path, read: impl FnOnce() -> T) -> T {
        self.memo.follow::<Name, _>(path, read)
    }

    /// The type and path of each value to be renewed that changes have outdated since the last call.
    pub fn take_outdated(&mut self) -> Vec<(TypeId, Utf8PathBuf)> {
        self.memo.take_outdated()
    }
}
