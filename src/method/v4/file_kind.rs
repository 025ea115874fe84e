//! What the editor asks about each kind of v4 file.

use std::sync::Arc;

use camino::Utf8Path;

use super::{Folder, V4File, folder_of, root_of};
use super::{Root, facts, keys, manifest, origin, outline};

use crate::method::in_force;
use crate::project::{
    Candidate, Document, Facts, FileInfo, FileKind, Location, MarkupUse, Origin, Resource,
    Snapshot, Standing, paths,
};
use crate::syntax::paths::stem;
use crate::syntax::{Format, Parsers};

impl FileKind for V4File {
    fn facts(&self, format: Format, text: &str, parsers: &mut Parsers) -> Facts {
        facts::read(*self, format, text, parsers)
    }

    fn markup_use(&self) -> MarkupUse {
        match self {
            Self::In(Folder::Templates) => MarkupUse::Everywhere,
            _ => MarkupUse::OutsideCode,
        }
    }

    fn origin(&self, snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Origin {
        origin::of(snapshot, *self, place, path)
    }

    fn is_disturbed(&self, snapshot: &Snapshot, place: &FileInfo, path: &Utf8Path) -> bool {
        origin::is_disturbed(snapshot, place, path)
    }

    fn standing(&self, _: &Snapshot, place: &FileInfo, path: &Utf8Path) -> Standing {
        in_force::standing(place, path)
    }

    fn instructs(&self) -> bool {
        !matches!(self, Self::Other | Self::PackConfig | Self::In(Folder::Data))
    }

    fn keys(&self, _: &Snapshot, _: &Document, path: &[&str]) -> Vec<Candidate> {
        keys::at(*self, path)
            .iter()
            .map(|key| Candidate::described(key.name, key.meaning))
            .collect()
    }

    fn outline(&self, _: &Snapshot, document: &Document) -> Option<String> {
        outline::of(document, folder_of(document)?)
    }

    fn resource(&self, _: &Snapshot, document: &Document) -> Option<Resource> {
        let (kind, name) = (folder_of(document)?.noun(), stem(document.file_name()).to_owned());
        Some(Resource { kind, name, path: document.path.clone() })
    }

    fn installed_hash(
        &self,
        snapshot: &Snapshot,
        place: &FileInfo,
        path: &Utf8Path,
    ) -> Option<String> {
        manifest::hash(snapshot, &*Root::at(snapshot, &place.root)?, path)
    }

    fn refuses_name(&self, snapshot: &Snapshot, document: &Document, name: &str) -> Option<String> {
        let (folder, own) = (folder_of(document)?, root_of(snapshot, document)?);
        let users_of = |path: &Utf8Path| {
            let uses =
                snapshot.uses_in_project(document, &Location { path: path.to_owned(), span: None });
            uses.into_iter().filter_map(|it| root_of(snapshot, &*snapshot.document(&it.path)?))
        };
        let rank =
            |root: &Root, path: &Utf8Path| root.search.iter().position(|it| path.starts_with(it));
        // A pack may shadow a name of the core, but no reference may change its meaning by that.
        let wins_over_us = users_of(&document.path).chain([Arc::clone(&own)]).find_map(|root| {
            let other = root.find(snapshot, folder, name)?;
            (rank(&root, &other) <= rank(&root, &document.path)).then_some(other)
        });
        let loses_users = || {
            let other = own.find(snapshot, folder, name)?;
            let prefers_us = |root: Arc<Root>| {
                rank(&root, &document.path).is_some_and(|ours| Some(ours) < rank(&root, &other))
            };
            let is_used = users_of(&other).any(prefers_us);
            is_used.then_some(other)
        };
        let taken = wins_over_us.or_else(loses_users).filter(|other| *other != document.path)?;
        Some(format!("`{name}` is already {}", paths::relative(&taken, &own.project)))
    }
}
