use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};

use super::{Facts, FileKind, Query, Snapshot, Source, settings};
use crate::project::reserved::is_frozen;
use crate::project::{Cutoff, ProjectPath, Upkeep, paths, threads};
use crate::syntax::markdown::Heading;
use crate::syntax::{Format, Parsers};

/// What a path is to BMad.
#[derive(Debug)]
pub struct FileInfo {
    pub kind: Arc<dyn FileKind>,
    pub format: Format,
    /// The folder that owns the file: a pack, a skill, a module.
    pub root: Utf8PathBuf,
    /// The folder that its documents' paths start from.
    pub project: Utf8PathBuf,
    pub overlay: Option<Overlay>,
}

/// A template language over a file's own format. It amends the facts of the file's kind.
pub type Overlay = fn(&str, &mut Facts);

impl PartialEq for FileInfo {
    fn eq(&self, other: &Self) -> bool {
        let Self { kind, format, root, project, overlay } = self;
        kind.is_same(&*other.kind)
            && (format, root, project) == (&other.format, &other.root, &other.project)
            && overlay.is_some() == other.overlay.is_some()
    }
}

impl FileInfo {
    pub fn new(kind: impl FileKind, format: Format, root: &Utf8Path, project: &Utf8Path) -> Self {
        let (root, project) = (root.to_owned(), project.to_owned());
        Self { kind: Arc::new(kind), format, root, project, overlay: None }
    }

    /// Its kind, if that is a `K`.
    pub fn of_kind<K: FileKind + Copy>(&self) -> Option<K> {
        (&*self.kind as &dyn Any).downcast_ref().copied()
    }
}

/// A file that belongs to a BMad project, with its facts.
#[derive(Debug)]
pub struct Document {
    pub path: Utf8PathBuf,
    pub place: Arc<FileInfo>,
    pub source: Arc<Source>,
    pub facts: LazyFacts,
}

/// Facts that are drawn from the text when they are first used.
#[derive(Debug)]
pub struct LazyFacts {
    known: OnceLock<Arc<Facts>>,
    place: Arc<FileInfo>,
    source: Arc<Source>,
}

impl LazyFacts {
    pub fn get(&self) -> &Arc<Facts> {
        self.with_parsers(&mut Parsers::default())
    }

    pub fn are_known(&self) -> bool {
        self.known.get().is_some()
    }

    pub fn with_parsers(&self, parsers: &mut Parsers) -> &Arc<Facts> {
        self.known.get_or_init(|| self.source.facts(&self.place, parsers))
    }
}

impl Deref for LazyFacts {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        self.known.get().unwrap_or_else(|| self.get())
    }
}

impl Document {
    /// Draws the facts of many on every core.
    pub fn parse_all<'a>(documents: impl Iterator<Item = &'a Self>) {
        let unread: Vec<_> = documents.filter(|it| !it.facts.are_known()).collect();
        threads::map(&unread, |document| _ = document.facts.get());
    }

    pub fn new(path: &Utf8Path, place: Arc<FileInfo>, source: Arc<Source>) -> Self {
        let facts = LazyFacts {
            known: OnceLock::new(),
            place: Arc::clone(&place),
            source: Arc::clone(&source),
        };
        Self { path: path.to_owned(), place, source, facts }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn headings(&self) -> &[Heading] {
        self.facts.markdown.headings(self.text())
    }

    pub fn folder(&self) -> &Utf8Path {
        paths::split(&self.path).map_or(&self.path, |(folder, _)| folder)
    }

    pub fn file_name(&self) -> &str {
        paths::split(&self.path).map_or("", |(_, name)| name)
    }

    pub fn format(&self) -> Format {
        self.place.format
    }

    pub fn kind(&self) -> &dyn FileKind {
        &*self.place.kind
    }

    pub fn is(&self, kind: impl FileKind) -> bool {
        kind.is_same(self.kind())
    }
}

impl Query for FileInfo {
    type Value = Option<Arc<Self>>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let (folder, name) = paths::split(path)?;
        let format = Format::of(name)?;
        if is_frozen(path) || settings::governing(snapshot, folder).excludes(path) {
            return None;
        }
        let claimed = || snapshot.dialects().iter().find_map(|it| it.place(snapshot, path, format));
        let mut place = settings::place(folder, name).or_else(claimed)?;
        place.overlay =
            snapshot.dialects().iter().find_map(|it| it.overlay(snapshot, path, &place));
        Some(Arc::new(place))
    }
}

impl Query for Document {
    type Value = Option<Arc<Self>>;
    const UPKEEP: Upkeep = Upkeep::Bulky;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Self::Value {
        let document = Self::new(path, snapshot.place(path)?, snapshot.source(path).ok()?);
        if snapshot.open.contains_key(&*ProjectPath::key(path)) {
            snapshot.with_parsers(path, |parsers| _ = document.facts.with_parsers(parsers));
        }
        Some(Arc::new(document))
    }
}

impl Snapshot {
    /// `None` for a file that belongs to no BMad project, or that the settings exclude.
    pub fn place(&self, path: &Utf8Path) -> Option<Arc<FileInfo>> {
        Format::of(paths::split(path)?.1)?;
        self.get::<FileInfo>(path)
    }

    pub fn document(&self, path: &Utf8Path) -> Option<Arc<Document>> {
        self.get::<Document>(path)
    }

    /// `document` with its facts drawn, for work that is spread over the cores.
    pub fn parsed(&self, path: &Utf8Path) -> Option<Arc<Document>> {
        self.document(path).inspect(|document| _ = document.facts.get())
    }

    /// The document as it is on disk, for values that typing must not outdate.
    pub fn saved_document(&self, path: &Utf8Path) -> Option<Document> {
        Some(Document::new(path, self.place(path)?, self.saved_source(path).ok()?))
    }

    /// The nearest folder at or above `folder` that some dialect knows as a project.
    pub fn project_of(&self, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        let projects = self.dialects().iter().filter_map(|dialect| dialect.project(self, folder));
        projects.max_by_key(|project| project.as_str().len())
    }
}
