//! The kinds of v4 file, and what the editor asks about each.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::references::Named;
use super::{Root, facts, keys, manifest, outline, provenance};
use crate::project::stock::Provenance;
use crate::project::{
    Candidate, Document, Facts, FileKind, Location, MarkupUse, Place, Resource, Snapshot, paths,
};
use crate::syntax::paths::stem;
use crate::syntax::{Format, Parsers};

/// A file's kind comes from the folder it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum V4File {
    In(Folder),
    CoreConfig,
    /// A pack's `config.yaml`.
    PackConfig,
    /// A guide, or a file that no agent can name.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Folder {
    Tasks,
    Templates,
    Checklists,
    Data,
    Utils,
    Workflows,
    Agents,
    Teams,
}

impl Folder {
    pub const ALL: [Self; 8] = [
        Self::Tasks,
        Self::Templates,
        Self::Checklists,
        Self::Data,
        Self::Utils,
        Self::Workflows,
        Self::Agents,
        Self::Teams,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|folder| folder.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What one of its files is called.
    pub fn noun(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Tasks => ("tasks", "task"),
            Self::Templates => ("templates", "template"),
            Self::Checklists => ("checklists", "checklist"),
            Self::Data => ("data", "data file"),
            Self::Utils => ("utils", "util"),
            Self::Workflows => ("workflows", "workflow"),
            Self::Agents => ("agents", "agent"),
            Self::Teams => ("agent-teams", "team"),
        }
    }
}

/// The folder that a v4 document is in.
pub fn folder_of(document: &Document) -> Option<Folder> {
    match document.place.of_kind() {
        Some(V4File::In(folder)) => Some(folder),
        _ => None,
    }
}

pub fn root_of(snapshot: &Snapshot, document: &Document) -> Option<Arc<Root>> {
    Root::at(snapshot, &document.place.root)
}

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

    fn text_for_agents(&self, document: &Document, root: &str) -> String {
        document.text().replace("{root}", root)
    }

    fn prompt_rank(&self, snapshot: &Snapshot, document: &Document) -> Option<u8> {
        let is_pack = root_of(snapshot, document)?.is_pack;
        matches!(self, Self::In(Folder::Agents | Folder::Tasks)).then_some(is_pack.into())
    }

    fn dependencies(&self, snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
        let mut paths = Vec::new();
        snapshot.each_found(document, |reference, found| {
            if Named::is_dependency(reference) {
                paths.push(found.location.path.clone());
            }
        });
        paths
    }

    fn provenance(&self, snapshot: &Snapshot, document: &Document) -> Provenance {
        provenance::of(snapshot, document)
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
        if !folder_of(document).is_some_and(is_passive) {
            return Vec::new();
        }
        let Some(root) = root_of(snapshot, document) else { return Vec::new() };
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
