use camino::{Utf8Path, Utf8PathBuf};

use super::InRoot;
use crate::method::v4::Folder;
use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution, paths};
use crate::syntax::Span;
use crate::syntax::paths::{has_extension, stem};

const USABLE: [Folder; 3] = [Folder::Templates, Folder::Checklists, Folder::Tasks];

/// A resource by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Named {
    /// An entry under an agent's `dependencies`.
    Dependency(Folder),
    /// In a YAML field, or after `tasks#` and the like.
    In(Folder),
    /// A workflow step's `uses`: a template, a checklist or a task.
    Used,
}

impl ReferenceKind for Named {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Some(root) = InRoot::of(at) else { return Resolution::Unknown };
        match *self {
            // The builder adds `.md` to whatever a team lists.
            Self::In(Folder::Agents) if at.written(reference).ends_with(".md") => {
                Resolution::MISSING
            }
            Self::Dependency(folder) | Self::In(folder) => root.named(reference.span, &[folder]),
            Self::Used => root.named(reference.span, &USABLE),
        }
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let Some(root) = InRoot::of(at) else { return Vec::new() };
        let follows_hash = at.document.text()[..reference.span.start].ends_with('#');
        match *self {
            Self::In(folder) if follows_hash || folder == Folder::Agents => {
                root.names(folder, false)
            }
            Self::Dependency(folder) | Self::In(folder) => {
                root.names(folder, self.has_extensions(at, reference))
            }
            Self::Used => USABLE
                .iter()
                .flat_map(|&it| root.names(it, has_extension(at.written(reference))))
                .collect(),
        }
    }
}

impl Named {
    pub fn is_dependency(reference: &Reference) -> bool {
        matches!(reference.of_kind(), Some(Self::Dependency(_)))
    }

    /// Whether this file writes such names with their extension.
    fn has_extensions(self, at: &Lookup, reference: &Reference) -> bool {
        let is_alike = |other: &&Reference| match self {
            Self::Dependency(_) => Self::is_dependency(other),
            _ => other.of_kind() == Some(&self),
        };
        let others = at.document.facts.references.iter().filter(|it| it.span != reference.span);
        let (full, bare): (Vec<_>, Vec<_>) =
            others.filter(is_alike).take(100).partition(|it| has_extension(at.written(it)));
        let is_listed = matches!(self, Self::Dependency(_) | Self::In(Folder::Workflows));
        has_extension(at.written(reference))
            || full.len() > bare.len()
            || (full.len() == bare.len() && is_listed)
    }
}

impl InRoot<'_> {
    fn named(&self, span: Span, folders: &[Folder]) -> Resolution {
        let name = &self.document.text()[span];
        for &folder in folders {
            let Some(path) = self.root.find(self.snapshot, folder, name) else { continue };
            let base = path.ancestors().nth(name.split('/').count()).map(Utf8Path::to_owned);
            let style = match base {
                Some(base) if name.contains('/') => Style::From(base),
                _ => Style::Name,
            };
            return Resolution::spelt(path, span, style);
        }
        if let Some(resolution) = self.as_path(span) {
            return resolution;
        }
        let places = self.root.search.iter().flat_map(|root| {
            folders.iter().map(move |folder| paths::join(&root.join(folder.name()), name))
        });
        match places.filter_map(|path| self.once_installed(&path)).next() {
            Some(gone) => Resolution::Missing { expected: Some(gone) },
            None if folders.iter().any(|&it| self.may_be_stock(it, name)) => Resolution::Unknown,
            None => Resolution::Missing { expected: self.new_path(folders, name) },
        }
    }

    /// Authors also list a path from the project or from `{root}`, which an agent follows.
    fn as_path(&self, span: Span) -> Option<Resolution> {
        let text = self.document.text();
        let (written, base) = match text[span].strip_prefix("{root}/") {
            Some(below) => (below, &self.root.folder),
            None => (text[span].trim_start_matches('/'), &self.root.project),
        };
        let path = paths::join(base, written);
        let is_there =
            written.contains('/') && path.starts_with(base) && self.snapshot.entry(&path).is_some();
        if is_there {
            Some(Resolution::spelt(path, Span::of(text, written), Style::From(base.clone())))
        } else {
            written.contains(['*', '{']).then_some(Resolution::Unknown)
        }
    }

    /// Where a missing resource would be created.
    fn new_path(&self, folders: &[Folder], name: &str) -> Option<Utf8PathBuf> {
        let folder = match folders {
            [folder] => *folder,
            _ if stem(name).ends_with("-tmpl") => Folder::Templates,
            _ if stem(name).ends_with("checklist") => Folder::Checklists,
            _ => Folder::Tasks,
        };
        let yaml_templates =
            || self.root.files(self.snapshot, folder).keys().any(|it| it.ends_with(".yaml"));
        let extension = match folder {
            _ if has_extension(name) => "",
            Folder::Workflows | Folder::Teams => ".yaml",
            Folder::Templates if yaml_templates() => ".yaml",
            _ => ".md",
        };
        let folder = self.root.folder.join(folder.name());
        let path = paths::join(&folder, format!("{name}{extension}"));
        (path.starts_with(&folder) && !name.is_empty()).then_some(path)
    }
}
