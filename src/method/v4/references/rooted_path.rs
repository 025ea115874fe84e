use camino::Utf8PathBuf;

use super::InRoot;
use crate::method::v4::lookup::{self, is_stock_name};
use crate::method::v4::{Folder, Root};
use crate::project::spelling::Style;
use crate::project::{Candidate, Lookup, Reference, ReferenceKind, Resolution, paths};
use crate::syntax::data::Node;
use crate::syntax::paths::{has_extension, stem};
use crate::syntax::{Span, lines};

/// A path from a root, by where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootedPath {
    /// After `{root}/`, or starting with a folder's name.
    Own,
    /// After `.bmad-core/`.
    Core,
    /// After a pack's dot-folder.
    Pack,
    /// An entry under a key of `dependencies` that names a folder of the project's own.
    CustomDependency,
}

impl ReferenceKind for RootedPath {
    fn resolve(&self, at: &Lookup, reference: &Reference) -> Resolution {
        InRoot::of(at).map_or(Resolution::Unknown, |root| root.rooted(reference.span, *self))
    }

    fn candidates(&self, at: &Lookup, reference: &Reference) -> Vec<Candidate> {
        let bases = InRoot::of(at).into_iter().flat_map(|root| root.bases(reference.span, *self));
        let bases: Vec<_> = bases.map(Style::From).collect();
        at.path_candidates(at.written(reference), &bases)
    }
}

impl InRoot<'_> {
    fn rooted(&self, span: Span, start: RootedPath) -> Resolution {
        let written = &self.document.text()[span];
        let bases = self.bases(span, start);
        for base in &bases {
            let path = paths::join(base, written);
            let existing = lookup::with_extension(self.snapshot, &path);
            if let Some(path) = existing.or_else(|| self.snapshot.is_folder(&path).then_some(path))
            {
                return Resolution::spelt(path, span, Style::From(base.clone()));
            }
        }
        let mut places = bases.iter().map(|base| paths::join(base, written));
        let gone = places.clone().find_map(|path| self.once_installed(&path));
        let is_stock = match written.split_once('/') {
            Some((folder, name)) => Folder::named(folder).is_some_and(|it| is_stock_name(it, name)),
            None => stem(written) == "core-config",
        };
        let lacks_core = self.root.core.is_none() && (is_stock || start == RootedPath::Core);
        if bases.is_empty() || (gone.is_none() && lacks_core) {
            return Resolution::Unknown;
        }
        let first = if has_extension(written) { places.next() } else { None };
        Resolution::Missing { expected: gone.or(first) }
    }

    fn bases(&self, span: Span, start: RootedPath) -> Vec<Utf8PathBuf> {
        if start == RootedPath::CustomDependency {
            let lists =
                self.document.facts.root().get("dependencies").map_or(&[][..], Node::entries);
            let Some(list) = lists.iter().find(|list| list.value.span.covers(span)) else {
                return Vec::new();
            };
            let folders = self.root.search.iter().map(|root| root.join(list.name()));
            return folders.filter(|folder| self.snapshot.is_folder(folder)).collect();
        }
        if start == RootedPath::Pack {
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
        let skips_own = start == RootedPath::Core && self.root.is_pack;
        self.root.search[skips_own.into()..].to_vec()
    }
}
