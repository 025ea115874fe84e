//! Targets and candidates of v4 references.

use camino::{Utf8Path, Utf8PathBuf};

use super::facts::Target;
use super::lookup::{self, is_stock_name};
use super::{Folder, Root, manifest};
use crate::project::spelling::{Spelling, Style};
use crate::project::{
    Candidate, Document, Lookup, Reference, ReferenceKind, Resolution, Snapshot, paths,
};
use crate::syntax::data::Node;
use crate::syntax::paths::{has_extension, stem};
use crate::syntax::{Span, lines};

const USABLE: [Folder; 3] = [Folder::Templates, Folder::Checklists, Folder::Tasks];

pub struct Resolver<'a> {
    pub snapshot: &'a Snapshot,
    pub document: &'a Document,
    pub root: &'a Root,
}

impl Resolver<'_> {
    pub fn resolve(&self, span: Span, target: Target) -> Resolution {
        let written = &self.document.text()[span];
        match target {
            // The builder adds `.md` to whatever a team lists.
            Target::Name(Folder::Agents) if written.ends_with(".md") => Resolution::MISSING,
            Target::Dependency(folder) | Target::Name(folder) => self.named(span, &[folder]),
            Target::Uses => self.named(span, &USABLE),
            Target::RootPath | Target::CorePath | Target::PackPath | Target::CustomDependency => {
                self.rooted(span, target)
            }
            Target::Link | Target::ProjectPath => {
                paths::resolve(self.snapshot, self.document, span, &[self.start_of(target)])
            }

            Target::Mention => match self.root.mentioned(self.snapshot, written) {
                Some(path) => found(span, path, Style::Name),
                None if self.may_be_stock(Folder::Templates, written) => Resolution::Unknown,
                None => Resolution::MISSING,
            },
            Target::OwnName if written == stem(self.document.file_name()) => {
                found(span, self.document.path.clone(), Style::Name)
            }
            Target::OwnName => Resolution::Unknown,
        }
    }

    fn named(&self, span: Span, folders: &[Folder]) -> Resolution {
        let name = &self.document.text()[span];
        for &folder in folders {
            let Some(path) = self.root.find(self.snapshot, folder, name) else { continue };
            let base = path.ancestors().nth(name.split('/').count()).map(Utf8Path::to_owned);
            let style = base.filter(|_| name.contains('/')).map_or(Style::Name, Style::From);
            return found(span, path, style);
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
        match is_there {
            true => Some(found(Span::of(text, written), path, Style::From(base.clone()))),
            false => written.contains(['*', '{']).then_some(Resolution::Unknown),
        }
    }

    fn rooted(&self, span: Span, target: Target) -> Resolution {
        let written = &self.document.text()[span];
        let bases = self.bases(span, target);
        for base in &bases {
            let path = paths::join(base, written);
            let existing = lookup::with_extension(self.snapshot, &path);
            if let Some(path) = existing.or_else(|| self.snapshot.is_folder(&path).then_some(path))
            {
                return found(span, path, Style::From(base.clone()));
            }
        }
        let mut places = bases.iter().map(|base| paths::join(base, written));
        let gone = places.clone().find_map(|path| self.once_installed(&path));
        let is_stock = match written.split_once('/') {
            Some((folder, name)) => Folder::named(folder).is_some_and(|it| is_stock_name(it, name)),
            None => stem(written) == "core-config",
        };
        let lacks_core = self.root.core.is_none() && (is_stock || target == Target::CorePath);
        if bases.is_empty() || (gone.is_none() && lacks_core) {
            return Resolution::Unknown;
        }
        Resolution::Missing { expected: gone.or(places.next().filter(|_| has_extension(written))) }
    }

    fn start_of(&self, target: Target) -> Style {
        if target == Target::Link {
            Style::FromFile
        } else {
            Style::From(self.root.project.clone())
        }
    }

    fn bases(&self, span: Span, target: Target) -> Vec<Utf8PathBuf> {
        if target == Target::CustomDependency {
            let lists =
                self.document.facts.root().get("dependencies").map_or(&[][..], Node::entries);
            let Some(list) = lists.iter().find(|list| list.value.span.covers(span)) else {
                return Vec::new();
            };
            let folders = self.root.search.iter().map(|root| root.join(list.name()));
            return folders.filter(|folder| self.snapshot.is_folder(folder)).collect();
        }
        if target == Target::PackPath {
            let lead = lines::before(self.document.text(), span.start).trim_end_matches('/');
            let id = lead.rsplit('.').next().unwrap_or_default();
            let own = &self.root.folder;
            let packs = [own.with_file_name(format!(".{id}")), own.with_file_name(id)];
            let pack = packs
                .iter()
                .filter(|it| self.snapshot.is_folder(it))
                .find_map(|it| Root::at(self.snapshot, it));
            return pack.map(|pack| pack.search.clone()).unwrap_or_default();
        }
        let skips_own = target == Target::CorePath && self.root.is_pack;
        self.root.search[skips_own.into()..].to_vec()
    }

    fn may_be_stock(&self, folder: Folder, name: &str) -> bool {
        self.root.core.is_none() && is_stock_name(folder, name)
    }

    fn once_installed(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let mut paths =
            ["", ".md", ".yaml", ".yml"].iter().map(|it| Utf8PathBuf::from(format!("{path}{it}")));
        paths.find(|path| manifest::hash(self.snapshot, self.root, path).is_some())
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

    pub fn candidates(&self, reference: &Reference, target: Target) -> Vec<Candidate> {
        let written = &self.document.text()[reference.span];
        let follows_hash = self.document.text()[..reference.span.start].ends_with('#');
        match target {
            Target::Name(folder) if follows_hash || folder == Folder::Agents => {
                self.names(folder, false)
            }
            Target::Dependency(folder) | Target::Name(folder) => {
                self.names(folder, self.writes_extensions(reference, target))
            }
            Target::Uses => {
                USABLE.iter().flat_map(|&it| self.names(it, has_extension(written))).collect()
            }
            Target::Mention if stem(written).ends_with("-tmpl") => {
                self.names(Folder::Templates, has_extension(written))
            }
            Target::RootPath | Target::CorePath | Target::PackPath | Target::CustomDependency => {
                let bases: Vec<_> =
                    self.bases(reference.span, target).into_iter().map(Style::From).collect();
                paths::candidates(self.snapshot, self.document, written, &bases)
            }
            Target::Link | Target::ProjectPath => {
                paths::candidates(self.snapshot, self.document, written, &[self.start_of(target)])
            }

            Target::OwnName => {
                vec![Candidate::described(stem(self.document.file_name()), "The file's name")]
            }
            Target::Mention => Vec::new(),
        }
    }

    fn names(&self, folder: Folder, with_extension: bool) -> Vec<Candidate> {
        let spelt = |name: &str| if with_extension { name } else { stem(name) }.to_owned();
        let files = self.root.files(self.snapshot, folder).into_iter();
        let mut candidates: Vec<_> =
            files.map(|(name, path)| Candidate::file(spelt(&name), path)).collect();
        if self.root.core.is_none() {
            let is_yaml = matches!(folder, Folder::Templates | Folder::Workflows | Folder::Teams);
            let extension = if is_yaml { "yaml" } else { "md" };
            let names =
                lookup::stock_names(folder).map(|name| spelt(&format!("{name}.{extension}")));
            candidates.extend(names.map(|name| Candidate::described(name, "From the BMad core")));
        }
        candidates
    }

    /// Whether this file writes such names with their extension.
    fn writes_extensions(&self, reference: &Reference, target: Target) -> bool {
        let text = self.document.text();
        let is_alike = |other: &&Reference| match (other.of_kind::<Target>(), target) {
            (Some(Target::Dependency(_)), Target::Dependency(_)) => true,
            (other, _) => other == Some(&target),
        };
        let others = self.document.facts.references.iter().filter(|it| it.span != reference.span);
        let (full, bare): (Vec<_>, Vec<_>) =
            others.filter(is_alike).take(100).partition(|it| has_extension(&text[it.span]));
        let is_listed = matches!(target, Target::Dependency(_) | Target::Name(Folder::Workflows));
        has_extension(&text[reference.span])
            || full.len() > bare.len()
            || (full.len() == bare.len() && is_listed)
    }
}

fn found(span: Span, path: Utf8PathBuf, style: Style) -> Resolution {
    Resolution::file(path.clone(), Some(Spelling { span, names: path, style }))
}

impl ReferenceKind for Target {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        let Lookup { snapshot, document, .. } = *at;
        let Some(root) = &*at.shared(|| super::root_of(snapshot, document)) else {
            return Resolution::Unknown;
        };
        Resolver { snapshot, document, root }.resolve(reference.span, *self)
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let Lookup { snapshot, document, .. } = *at;
        let Some(root) = &super::root_of(snapshot, document) else { return Vec::new() };
        Resolver { snapshot, document, root }.candidates(reference, *self)
    }
}
