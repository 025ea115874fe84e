//! The one resolver: from a reference to its target, and from a target to its uses.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::{Spelling, Style};
use super::{Document, Lookup, Need, ProjectPath, Query, Reference, Snapshot, paths};
use crate::syntax::Span;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub path: Utf8PathBuf,
    /// A definition inside the file; `None` for the whole file.
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub location: Location,
    /// How the reference names a file or a folder, so that a move can rewrite it.
    pub spelling: Option<Spelling>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Resolution {
    Found(Box<Found>),
    /// `expected` is where the file would have to be, if the target is a file.
    Missing {
        expected: Option<Utf8PathBuf>,
    },
    /// It cannot be known from here, which is never a fault.
    Unknown,
}

impl Resolution {
    pub const MISSING: Self = Self::Missing { expected: None };

    pub fn file(path: Utf8PathBuf, spelling: Option<Spelling>) -> Self {
        Self::Found(Box::new(Found { location: Location { path, span: None }, spelling }))
    }

    /// The file at `path`, which the text at `span` names in this style.
    pub fn spelt(path: Utf8PathBuf, span: Span, style: Style) -> Self {
        Self::file(path.clone(), Some(Spelling { span, names: path, style }))
    }

    pub fn symbol(path: Utf8PathBuf, span: Span) -> Self {
        let location = Location { path, span: Some(span) };
        Self::Found(Box::new(Found { location, spelling: None }))
    }

    pub fn found(&self) -> Option<&Found> {
        match self {
            Self::Found(found) => Some(found),
            _ => None,
        }
    }
}

/// A reference that leads to some location.
#[derive(Clone, Debug)]
pub struct Use {
    pub document: Arc<Document>,
    pub reference: Reference,
}

/// The files that the documents below a folder refer to, apart from themselves.
struct Used(FxHashSet<ProjectPath>);

/// For each file, the closed documents of a project that refer to it. Open ones are kept
/// apart and searched each time.
#[derive(Default)]
pub(super) struct Referrers {
    closed: FxHashMap<Utf8PathBuf, Vec<Arc<Document>>>,
    open: Vec<Utf8PathBuf>,
}

/// One resolution for each of a document's references, in their order.
struct Resolutions;

impl Query for Resolutions {
    type Value = Arc<[Resolution]>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let all = snapshot.document(path).map(|it| Lookup::new(snapshot, &it).resolve_all());
        all.unwrap_or_default().into()
    }
}

impl Query for Used {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Arc<Self> {
        let mut used = FxHashSet::default();
        let files = snapshot.files_under(folder);
        for document in files.paths.iter().filter_map(|it| snapshot.document(it)) {
            snapshot.each_found(&document, |reference, found| {
                let target = &found.location.path;
                let is_use =
                    reference.need != Need::Declaration && !paths::is_same(target, &document.path);
                if is_use && !used.contains(&*ProjectPath::key(target)) {
                    used.insert(ProjectPath::of(target));
                }
            });
        }
        Arc::new(Self(used))
    }
}

impl Query for Referrers {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, project: &Utf8Path) -> Arc<Self> {
        let mut referrers = Self::default();
        for folder in snapshot.folders_of(project) {
            for path in &snapshot.files_under(&folder).paths {
                if snapshot.is_open(path) {
                    referrers.open.push(path.clone());
                } else if let Some(document) = snapshot.document(path) {
                    referrers.add(snapshot, &document);
                }
            }
        }
        Arc::new(referrers)
    }
}

impl Snapshot {
    pub fn resolve(&self, document: &Document, reference: &Reference) -> Resolution {
        Lookup::new(self, document).resolve(reference)
    }

    pub fn resolutions(&self, document: &Document) -> Arc<[Resolution]> {
        self.get::<Resolutions>(&document.path)
    }

    /// Each reference of the document that has a target.
    pub fn each_found(&self, document: &Document, mut visit: impl FnMut(&Reference, &Found)) {
        let resolutions = self.resolutions(document);
        for (reference, resolution) in document.facts.references.iter().zip(resolutions.iter()) {
            if let Some(found) = resolution.found() {
                visit(reference, found);
            }
        }
    }

    /// The references to `target` among `documents`. Those to a part of a file count for
    /// the file if they name it.
    pub fn uses(&self, documents: &[Arc<Document>], target: &Location) -> Vec<Use> {
        let uses_in = |document: &Arc<Document>| {
            let mut uses = Vec::new();
            self.each_found(document, |reference, found| {
                let names_file = target.span.is_none() && found.spelling.is_some();
                if (names_file || found.location.span == target.span)
                    && paths::is_same(&found.location.path, &target.path)
                {
                    uses.push(Use { document: Arc::clone(document), reference: reference.clone() });
                }
            });
            uses
        };
        documents.iter().flat_map(uses_in).collect()
    }

    /// The references to `target` in the project of `from`, by path.
    pub fn uses_in_project(&self, from: &Document, target: &Location) -> Vec<Use> {
        self.uses_among(&self.get::<Referrers>(&from.place.project), from, target)
    }

    /// The same, fast enough for every keystroke. It misses a closed document whose reference
    /// has come to lead to the target's file only through the unsaved edits of another.
    pub fn recent_uses(&self, from: &Document, target: &Location) -> Vec<Use> {
        self.uses_among(&self.recent_referrers(&from.place.project), from, target)
    }

    fn uses_among(&self, referrers: &Referrers, from: &Document, target: &Location) -> Vec<Use> {
        let mut documents = referrers.closed.get(&target.path).cloned().unwrap_or_default();
        documents.extend(
            referrers.open.iter().chain([&from.path]).filter_map(|path| self.document(path)),
        );
        documents.sort_by(|a, b| a.path.as_str().cmp(b.path.as_str()));
        documents.dedup_by(|a, b| a.path == b.path);
        self.uses(&documents, target)
    }

    /// Does ahead of time the slow part of the first search for uses.
    pub fn prepare_uses(&self, project: &Utf8Path) {
        self.recent_referrers(project);
    }

    fn recent_referrers(&self, project: &Utf8Path) -> Arc<Referrers> {
        let known = self.recent_referrers.entry(project.to_owned());
        Arc::clone(&known.or_insert_with(|| self.get::<Referrers>(project)))
    }

    /// Whether another document below `folder` refers to `path`.
    pub fn is_used_within(&self, folder: &Utf8Path, path: &Utf8Path) -> bool {
        self.get::<Used>(folder).0.contains(&*ProjectPath::key(path))
    }
}

impl Referrers {
    fn add(&mut self, snapshot: &Snapshot, document: &Arc<Document>) {
        for resolution in Lookup::new(snapshot, document).resolve_all() {
            let Resolution::Found(found) = resolution else { continue };
            let known = self.closed.entry(found.location.path).or_default();
            if known.last().is_none_or(|last| !Arc::ptr_eq(last, document)) {
                known.push(Arc::clone(document));
            }
        }
    }
}
