//! The one resolver: from a reference to its target.

use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::snapshot::Found;
use super::{
    Cutoff, Document, FileId, Lookup, Need, Query, Reference, Resolution, Snapshot, Upkeep, paths,
};

/// The files that the closed documents below a folder refer to. Open ones are only listed, so that
/// typing does not outdate it.
#[derive(Default)]
struct Used {
    by_closed: FxHashSet<FileId>,
    open: Vec<Utf8PathBuf>,
}

/// Where a document's references lead. Each is followed when it is first asked for: most only
/// serve navigation, and a check passes them by.
pub struct Resolutions<'a> {
    lookup: Lookup<'a>,
    known: OnceLock<Arc<[OnceLock<Resolution>]>>,
}

/// One place for each of a document's references, in their order.
struct Followed;

impl Query for Followed {
    type Value = Arc<[OnceLock<Resolution>]>;
    const UPKEEP: Upkeep = Upkeep::Bulky;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let count = snapshot.document(path).map_or(0, |it| it.facts.references.len());
        (0..count).map(|_| OnceLock::new()).collect()
    }
}

impl Resolutions<'_> {
    /// In the order of the text.
    pub fn of(
        &self,
        is_wanted: impl Fn(&Reference) -> bool,
    ) -> impl Iterator<Item = (&Reference, &Resolution)> {
        let Lookup { snapshot, document, .. } = self.lookup;
        let known = self.known.get_or_init(|| snapshot.get::<Followed>(&document.path));
        let all = document.facts.references.iter().zip(&**known);
        all.filter(move |(it, _)| is_wanted(it)).map(move |(reference, known)| {
            let resolve = || self.lookup.resolve(reference);
            let follow = || snapshot.memo.on_behalf_of::<Followed, _>(&document.path, resolve);
            (reference, known.get_or_init(follow))
        })
    }
}

impl Query for Used {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Self> {
        let mut used = Self::default();
        for path in &snapshot.files_under(folder).paths {
            if snapshot.is_open(path) {
                used.open.push(path.clone());
            } else {
                snapshot
                    .each_used(path, |target| _ = used.by_closed.insert(snapshot.file_id(target)));
            }
        }
        Arc::new(used)
    }
}

/// Whether a document below a folder refers to a file. Typing in any of them seldom changes that.
struct IsUsed;

impl Query<(Utf8PathBuf, Utf8PathBuf)> for IsUsed {
    type Value = bool;
    const CUTOFF: Cutoff<bool> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, (folder, path): &(Utf8PathBuf, Utf8PathBuf)) -> bool {
        let used = snapshot.get::<Used>(folder);
        let mut is_used = used.by_closed.contains(&snapshot.file_id(path));
        for user in &used.open {
            if !is_used && !paths::is_same(user, path) {
                snapshot.each_used(user, |target| is_used |= paths::is_same(target, path));
            }
        }
        is_used
    }
}

impl Snapshot {
    pub fn resolve(&self, document: &Document, reference: &Reference) -> Resolution {
        Lookup::new(self, document).resolve(reference)
    }

    pub fn resolutions<'a>(&'a self, document: &'a Document) -> Resolutions<'a> {
        Resolutions { lookup: Lookup::new(self, document), known: OnceLock::new() }
    }

    /// Each reference of the document that has a target.
    pub fn each_found(&self, document: &Document, mut visit: impl FnMut(&Reference, &Found)) {
        let resolutions = self.resolutions(document);
        for (reference, resolution) in resolutions.of(|_| true) {
            if let Some(found) = resolution.found() {
                visit(reference, found);
            }
        }
    }

    /// Whether another document below `folder` refers to `path`.
    pub fn is_used_within(&self, folder: &Utf8Path, path: &Utf8Path) -> bool {
        self.get_by::<IsUsed, _>(&(folder.to_owned(), path.to_owned()))
    }

    /// Each other file that the document at `path` refers to.
    fn each_used(&self, path: &Utf8Path, mut visit: impl FnMut(&Utf8Path)) {
        let Some(document) = self.document(path) else { return };
        self.each_found(&document, |reference, found| {
            let target = &found.location.path;
            if reference.need != Need::Declaration && !paths::is_same(target, path) {
                visit(target);
            }
        });
    }
}
