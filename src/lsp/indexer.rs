//! Walks the workspace and checks its files, a little at a time.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::check::visibility::{self, View};
use crate::check::{self, Checked, Diagnostic, baseline};
use crate::project::walk::BASELINE_FILE;
use crate::project::{Query, Snapshot, Walk, settings};

/// A keystroke waits for at most one step of this many files or folders.
const BATCH: usize = 16;

/// What the editor should show for a file.
#[derive(Default)]
pub struct Report {
    pub checked: Arc<Checked>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Stands for "this folder's entries are queued", and is outdated when they change.
struct Listed;

impl Query for Listed {
    type Value = ();

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) {
        snapshot.listing(folder);
        settings::governing(snapshot, folder);
    }
}

struct Reported<const WITH_STOCK: bool>;

impl<const WITH_STOCK: bool> Query for Reported<WITH_STOCK> {
    type Value = Arc<Report>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Arc<Report> {
        let is_open = snapshot.is_open(path);
        let is_ours = snapshot.place(path).is_some() || baseline::is_file(path);
        if !is_ours || (!is_open && snapshot.is_copy(path)) {
            return Arc::default();
        }
        let checked = check::check_file(snapshot, path);
        let view = View { with_stock: is_open || WITH_STOCK, ..View::default() };
        let diagnostics = visibility::shown(snapshot, &checked, view);
        Arc::new(Report { checked, diagnostics })
    }
}

#[derive(Default)]
pub struct Indexer {
    walks: Vec<Walk>,
    listed: FxHashSet<Utf8PathBuf>,
    folders: Vec<(usize, Utf8PathBuf)>,
    files: BTreeSet<Utf8PathBuf>,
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
        self.folders.is_empty() && self.files.is_empty()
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
            } else if type_id == TypeId::of::<Listed>() && self.listed.remove(&path) {
                let walk = self.tops().position(|top| path.starts_with(top));
                self.folders.extend(walk.map(|walk| (walk, path)));
            }
        }
        open
    }

    /// Lists some folders or, once all are listed, checks some files.
    pub fn step(&mut self, snapshot: &Snapshot) -> Vec<(Utf8PathBuf, Arc<Report>)> {
        if !self.folders.is_empty() {
            for (walk, folder) in self.folders.split_off(self.folders.len().saturating_sub(BATCH)) {
                self.list(snapshot, walk, folder);
            }
            return Vec::new();
        }
        let batch: Vec<_> = std::iter::from_fn(|| self.files.pop_first()).take(BATCH).collect();
        self.checked_count += batch.len();
        batch.into_par_iter().map(|path| (path.clone(), self.report(snapshot, &path))).collect()
    }

    fn list(&mut self, snapshot: &Snapshot, walk: usize, folder: Utf8PathBuf) {
        if !self.listed.insert(folder.clone()) {
            return;
        }
        snapshot.get::<Listed>(&folder);
        let (files, folders) = self.walks[walk].enter(snapshot, &folder);
        self.files.extend(files.into_iter().chain(snapshot.first_file(&folder, &[BASELINE_FILE])));
        self.folders.extend(
            folders.into_iter().filter(|it| !self.listed.contains(it)).map(|it| (walk, it)),
        );
    }

    /// An open file shows everything. A closed one hides stock findings, and a copy all.
    pub fn report(&self, snapshot: &Snapshot, path: &Utf8Path) -> Arc<Report> {
        if self.with_stock {
            snapshot.get::<Reported<true>>(path)
        } else {
            snapshot.get::<Reported<false>>(path)
        }
    }
}
