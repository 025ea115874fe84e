//! BMad v4 source trees, installs and expansion packs.

mod lookup;
mod manifest;
mod outline;
mod resolve;
mod root;

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use self::resolve::Resolver;
pub use self::root::Root;
use super::{Candidate, Document, Layout, Location, Place, Resolution, Resource, Snapshot};
use crate::dialects::paths::stem;
use crate::dialects::v4::{self, Folder, keys};
use crate::dialects::{Dialect, Format, Kind, Reference, Target};

/// How many folders deep a resource may lie below its root.
const MAX_DEPTH: usize = 4;

pub struct V4;

/// The folder that a v4 document is in.
pub fn folder_of(document: &Document) -> Option<Folder> {
    match document.dialect() {
        Dialect::V4(v4::Kind::In(folder)) => Some(folder),
        _ => None,
    }
}

pub fn root_of(snapshot: &Snapshot, document: &Document) -> Option<Arc<Root>> {
    Root::at(snapshot, &document.place.root)
}

impl Layout for V4 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place> {
        let name = path.file_name()?;
        if !matches!(format, Format::Markdown | Format::Yaml) || root::MANIFEST.contains(&name) {
            return None;
        }
        let in_folder = path.ancestors().skip(1).take(MAX_DEPTH).find_map(|above| {
            Some((Folder::named(above.file_name()?)?, above, Root::at(snapshot, above.parent()?)?))
        });
        let (kind, root) = match in_folder {
            Some((folder, above, root)) => {
                let fits = match folder {
                    Folder::Agents => format == Format::Markdown && path.parent() == Some(above),
                    Folder::Teams => format == Format::Yaml,
                    _ => true,
                };
                let is_resource = fits && lookup::is_resource_file(name);
                (if is_resource { v4::Kind::In(folder) } else { v4::Kind::Other }, root)
            }
            None => {
                let root = Root::at(snapshot, path.parent()?)?;
                match root::CORE_CONFIG.contains(&name) {
                    true => (v4::Kind::CoreConfig, root),
                    false if format == Format::Markdown || stem(name) == "config" => {
                        (v4::Kind::Other, root)
                    }
                    false => return None,
                }
            }
        };
        let kind = Kind { dialect: Dialect::V4(kind), format };
        Some(Place { kind, root: root.folder.clone(), project: root.project.clone() })
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Root::nearest(snapshot, folder).map(|root| root.project.clone())
    }

    fn resolve(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Resolution {
        match (root_of(snapshot, document), &reference.target) {
            (Some(root), Target::V4(target)) => {
                Resolver { snapshot, document, root: &root }.resolve(reference.span, *target)
            }
            _ => Resolution::Unknown,
        }
    }

    fn candidates(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Vec<Candidate> {
        match (root_of(snapshot, document), &reference.target) {
            (Some(root), Target::V4(target)) => {
                Resolver { snapshot, document, root: &root }.candidates(reference, *target)
            }
            _ => Vec::new(),
        }
    }

    fn keys(&self, _: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        let Dialect::V4(kind) = document.dialect() else { return Vec::new() };
        keys::at(kind, path).iter().map(|key| Candidate::described(key.name, key.meaning)).collect()
    }

    fn outline(&self, _: &Snapshot, document: &Document) -> Option<String> {
        outline::of(document, folder_of(document)?)
    }

    fn resource(&self, _: &Snapshot, document: &Document) -> Option<Resource> {
        let (kind, name) = (folder_of(document)?.noun(), stem(document.file_name()).to_owned());
        Some(Resource { kind, name, path: document.path.clone() })
    }

    fn implied(&self, snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
        let has_all =
            document.facts.root().items_at(&["agents"]).iter().any(|it| it.text() == Some("*"));
        let root = root_of(snapshot, document).filter(|root| has_all && !root.is_pack);
        let agents = root.into_iter().flat_map(|root| root.files(snapshot, Folder::Agents));
        agents.filter(|(name, _)| stem(name) != "bmad-master").map(|(_, path)| path).collect()
    }

    fn users_within(&self, snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
        let is_passive =
            |folder| !matches!(folder, Folder::Agents | Folder::Teams | Folder::Workflows);
        let root =
            root_of(snapshot, document).filter(|_| folder_of(document).is_some_and(is_passive));
        let Some(root) = root else { return Vec::new() };
        // Its own root comes first, which is where nearly every use is found.
        let others = Root::all_in(snapshot, &root.project).into_iter();
        let others = others.filter(|other| other.search[1..].contains(&root.folder));
        std::iter::once(root.folder.clone()).chain(others.map(|it| it.folder.clone())).collect()
    }

    fn installed_hash(
        &self,
        snapshot: &Snapshot,
        place: &Place,
        path: &Utf8Path,
    ) -> Option<String> {
        manifest::hash(snapshot, &*Root::at(snapshot, &place.root)?, path)
    }

    fn refuses_name(&self, snapshot: &Snapshot, document: &Document, name: &str) -> Option<String> {
        let (folder, own) = (folder_of(document)?, root_of(snapshot, document)?);
        let users_of = |path: &Utf8Path| {
            let uses =
                snapshot.uses_in_project(document, &Location { path: path.to_owned(), span: None });
            uses.into_iter().filter_map(|it| root_of(snapshot, &it.document))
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
        Some(format!("`{name}` is already {}", super::paths::relative(&taken, &own.project)))
    }
}
