//! Walks the workspace and checks its files, a little at a time.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::check::{Diagnostic, baseline, visibility};
use crate::ide::names::Names;
use crate::project::walk::BASELINE_FILE;
use crate::project::{Query, Snapshot, Targets, Upkeep, Walk};

/// A keystroke waits for at most one step of this many files or folders.
const BATCH: usize = 16;

/// What the editor should show for a file.
pub type Report = Arc<[Diagnostic]>;

/// A folder's files and the folders to go on to. It is outdated when either may have changed.
struct Listed(Vec<Utf8PathBuf>, Vec<Utf8PathBuf>);

struct Reported<const WITH_STOCK: bool>;

impl<const WITH_STOCK: bool> Query for Reported<WITH_STOCK> {
    type Value = Report;
    const UPKEEP: Upkeep = Upkeep::Renewed;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Report {
        let is_open = snapshot.is_open(path);
        let is_ours = snapshot.place(path).is_some() || baseline::is_file(path);
        if !is_ours || (!is_open && snapshot.is_copy(path)) {
            return Arc::default();
        }
        visibility::shown(snapshot, path, WITH_STOCK).into()
    }
}

#[derive(Default)]
pub struct Indexer {
    walks: Vec<Walk>,
    listed: FxHashMap<Utf8PathBuf, Arc<Listed>>,
    folders: Vec<(usize, Utf8PathBuf)>,
    files: BTreeSet<Utf8PathBuf>,
    /// They have no findings, so their uses and names are read last.
    copies: BTreeSet<Utf8PathBuf>,
    with_stock: bool,
    pub checked_count: usize,
}

impl Indexer {
    pub fn new(with_stock: bool) -> Self {
        Self { with_stock, ..Self::default() }
    }

    fn tops(&self) -> impl Iterator<Item = &Utf8Path> {
        self.walks.iter().map(Walk::top)
    }

    pub fn covers(&self, path: &Utf8Path) -> bool {
        self.tops().any(|top| path.starts_with(top))
    }

    pub fn add(&mut self, top: &Utf8Path) {
        self.folders.push((self.walks.len(), top.to_owned()));
        self.walks.push(Walk::new(top));
    }

    pub fn is_idle(&self) -> bool {
        self.folders.is_empty() && self.files.is_empty() && self.copies.is_empty()
    }

    pub fn queue(&mut self, file: Utf8PathBuf) {
        self.files.insert(file);
    }

    /// Queues what changes have outdated, and gives the open files among them.
    pub fn absorb(&mut self, snapshot: &mut Snapshot) -> Vec<Utf8PathBuf> {
        let mut open = Vec::new();
        for (type_id, path) in snapshot.take_outdated() {
            if [TypeId::of::<Reported<true>>(), TypeId::of::<Reported<false>>()].contains(&type_id)
            {
                if snapshot.is_open(&path) { open.push(path) } else { self.queue(path) }
            } else if type_id != TypeId::of::<Listed>() {
                if !snapshot.is_open(&path) {
                    self.queue(path);
                }
            } else if self.listed.contains_key(&path) {
                let walk = self.tops().position(|top| path.starts_with(top));
                self.folders.extend(walk.map(|walk| (walk, path)));
            }
        }
        open
    }

    /// Lists some folders or, once all are listed, checks some files.
    pub fn step(&mut self, snapshot: &Snapshot) -> Vec<(Utf8PathBuf, Report)> {
        if !self.folders.is_empty() {
            for (walk, folder) in self.folders.split_off(self.folders.len().saturating_sub(BATCH)) {
                self.list(snapshot, walk, folder);
            }
            return Vec::new();
        }
        if self.files.is_empty() {
            take_batch(&mut self.copies)
                .par_iter()
                .for_each(|path| prepare_searches(snapshot, path));
            return Vec::new();
        }
        let batch = take_batch(&mut self.files);
        self.checked_count += batch.len();
        let check = |path: &Utf8PathBuf| {
            if !snapshot.is_open(path) && !self.has_walked(path) {
                return (Report::default(), false);
            }
            let is_copy = snapshot.is_copy(path);
            if !is_copy {
                prepare_searches(snapshot, path);
            }
            (self.report(snapshot, path), is_copy)
        };
        let checked: Vec<_> = batch.par_iter().map(check).collect();
        let mut reports = Vec::new();
        for (path, (report, is_copy)) in batch.into_iter().zip(checked) {
            self.copies.extend(is_copy.then(|| path.clone()));
            reports.push((path, report));
        }
        reports
    }

    fn list(&mut self, snapshot: &Snapshot, walk: usize, folder: Utf8PathBuf) {
        // It may have been dropped from the walk since it was queued.
        let above = folder.parent().and_then(|parent| self.listed.get(parent));
        if folder != self.walks[walk].top()
            && above.is_none_or(|it| it.1.binary_search(&folder).is_err())
        {
            return;
        }
        let listed = snapshot.follow::<Listed, _>(&folder, || {
            let (mut files, folders) = self.walks[walk].enter(snapshot, &folder);
            files.extend(snapshot.first_file(&folder, &[BASELINE_FILE]));
            Arc::new(Listed(files, folders))
        });
        let Listed(files, folders) = &*listed;
        self.files.extend(files.iter().cloned());
        let new = folders.iter().filter(|it| !self.listed.contains_key(*it));
        self.folders.extend(new.map(|it| (walk, it.clone())));
        if let Some(before) = self.listed.insert(folder, Arc::clone(&listed)) {
            let dropped = before.1.iter().filter(|it| folders.binary_search(it).is_err());
            dropped.for_each(|it| self.forget(it));
        }
    }

    /// Takes back the findings in a folder that is gone, or is now ignored.
    fn forget(&mut self, folder: &Utf8Path) {
        self.folders.retain(|(_, queued)| queued != folder);
        if let Some(listed) = self.listed.remove(folder) {
            self.files.extend(listed.0.iter().cloned());
            listed.1.iter().for_each(|inner| self.forget(inner));
        }
    }

    fn has_walked(&self, file: &Utf8Path) -> bool {
        file.parent().is_some_and(|folder| self.listed.contains_key(folder))
            && !self.walks.iter().any(|walk| walk.has_elsewhere(file))
    }

    /// An open file shows everything. A closed one hides stock findings, and a copy all.
    pub fn report(&self, snapshot: &Snapshot, path: &Utf8Path) -> Report {
        if self.with_stock {
            snapshot.get::<Reported<true>>(path)
        } else {
            snapshot.get::<Reported<false>>(path)
        }
    }
}

fn take_batch(queue: &mut BTreeSet<Utf8PathBuf>) -> Vec<Utf8PathBuf> {
    std::iter::from_fn(|| queue.pop_first()).take(BATCH).collect()
}

/// Draws from a file what a search of the project needs, before its text is shed.
fn prepare_searches(snapshot: &Snapshot, path: &Utf8Path) {
    if snapshot.place(path).is_some() {
        // A fault of ours is reported by the check, and must not cost the batch its findings.
        let _ = catch_unwind(AssertUnwindSafe(|| {
            snapshot.get::<Targets>(path);
            snapshot.get::<Names>(path);
        }));
    }
}
