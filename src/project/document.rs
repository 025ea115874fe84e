use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::layout::{self, Layout};
use super::{Snapshot, Source, paths, settings};
use crate::dialects::{Dialect, Facts, Format, Kind};
use crate::syntax::markdown::Heading;

/// What a path is to BMad.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub kind: Kind,
    /// The folder that owns the file: a v4 root, a skill, a module.
    pub root: Utf8PathBuf,
    /// The folder that its documents' paths start from.
    pub project: Utf8PathBuf,
}

/// A file that belongs to a BMad project, with its facts.
#[derive(Debug)]
pub struct Document {
    pub path: Utf8PathBuf,
    pub place: Arc<Place>,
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

    pub fn dialect(&self) -> Dialect {
        self.place.kind.dialect
    }

    pub fn format(&self) -> Format {
        self.place.kind.format
    }

    pub fn layout(&self) -> &'static dyn Layout {
        layout::of(self.dialect())
    }
}

impl Snapshot {
    /// `None` for a file that belongs to no BMad project, or that the settings exclude.
    pub fn place(&self, path: &Utf8Path) -> Option<Arc<Place>> {
        let (folder, name) = paths::split(path)?;
        let format = Format::of(name)?;
        let find = || {
            if settings::governing(self, folder).excludes(path) {
                return None;
            }
            layout::ALL.iter().find_map(|layout| layout.place(self, path, format)).map(Arc::new)
        };
        Option::clone(&self.derive(path, find))
    }

    pub fn document(&self, path: &Utf8Path) -> Option<Arc<Document>> {
        let read = || {
            let (place, source) = (self.place(path)?, self.source(path).ok()?);
            let facts = self.with_parsers(path, |parsers| source.facts(place.kind, parsers));
            Some(Arc::new(Document { path: path.to_owned(), place, source, facts }))
        };
        Option::clone(&self.derive(path, read))
    }

    /// The nearest folder at or above `folder` that some dialect knows as a project.
    pub fn project_of(&self, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        let projects = layout::ALL.iter().filter_map(|layout| layout.project(self, folder));
        projects.max_by_key(|project| project.as_str().len())
    }
}
