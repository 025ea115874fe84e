use std::any::Any;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{Facts, FileKind, Query, Snapshot, Source, settings};
use crate::project::reserved::is_frozen;
use crate::project::{Cutoff, Upkeep, paths};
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
    pub facts: Arc<Facts>,
}

impl Document {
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
        let (place, source) = (snapshot.place(path)?, snapshot.source(path).ok()?);
        let facts = snapshot.with_parsers(path, |parsers| source.facts(&place, parsers));
        Some(Arc::new(Self { path: path.to_owned(), place, source, facts }))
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

    /// The document as it is on disk, for values that typing must not outdate.
    pub fn saved_document(&self, path: &Utf8Path) -> Option<Document> {
        let (place, source) = (self.place(path)?, self.saved_source(path).ok()?);
        let facts = source.facts(&place, &mut Parsers::default());
        Some(Document { path: path.to_owned(), place, source, facts })
    }

    /// The nearest folder at or above `folder` that some dialect knows as a project.
    pub fn project_of(&self, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        let projects = self.dialects().iter().filter_map(|dialect| dialect.project(self, folder));
        projects.max_by_key(|project| project.as_str().len())
    }
}
