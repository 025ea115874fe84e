//! The folders of a ticket tree: initiatives, their epics, and the backlog.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use crate::links::Folders;
use crate::project::{Homes, Query, Snapshot, paths};
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::facts::tickets::TicketFile;

pub const LIST_FILE: &str = "tickets.toml";
const NESTED_FOLDER: &str = "tickets";
/// A tree below one of these is a sample.
const SAMPLES: [&str; 5] = ["skills", "_bmad", "fixtures", "testdata", "evals"];
/// The starts of the names of other documents that lie beside a flat initiative's tickets.
const DOCUMENTS: [&str; 4] = ["prd", "architecture", "spec-", "epics"];

#[derive(Debug)]
pub struct Container {
    pub folder: Utf8PathBuf,
    /// Where its list, its leaf files, its plans and its epics are.
    pub children: Utf8PathBuf,
    /// The folder that `after` can reach across: an epic's initiative, else this one.
    pub top: Utf8PathBuf,
    pub project: Utf8PathBuf,
}

impl Query for Container {
    type Value = Option<Arc<Self>>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let (parent, name) = paths::split(folder).filter(|(_, name)| *name != NESTED_FOLDER)?;
        let nested = folder.join(NESTED_FOLDER);
        let has_nested = snapshot.is_folder(&nested);
        let has_flat_list = snapshot.is_file(&folder.join(LIST_FILE));
        let has_nested_list = has_nested && snapshot.is_file(&nested.join(LIST_FILE));
        let has_list = has_flat_list || has_nested_list;
        let has_envelope = snapshot.is_file(&folder.join(format!("{name}.md")));
        if !has_list && !has_envelope && name != "backlog" {
            return None;
        }
        let holder = if name.starts_with("epic-") { Self::around(snapshot, parent) } else { None };
        let (top, project) = match &holder {
            Some(holder) => (holder.folder.clone(), holder.project.clone()),
            None => (folder.to_owned(), project_of_top(snapshot, folder, has_list, has_envelope)?),
        };
        let is_nested = has_nested_list
            || !has_flat_list
                && (has_nested || holder.is_some_and(|it| it.is_nested() && it.children == parent));
        let children = if is_nested { nested } else { folder.to_owned() };
        Some(Arc::new(Self { folder: folder.to_owned(), children, top, project }))
    }
}

/// `None` unless enough says that `folder` holds BMad's tickets.
fn project_of_top(
    snapshot: &Snapshot,
    folder: &Utf8Path,
    has_list: bool,
    has_envelope: bool,
) -> Option<Utf8PathBuf> {
    let name = folder.file_name()?;
    let is_named = ["initiative-", "program-"].iter().any(|it| name.starts_with(it));
    if !has_list && !is_named && name != "backlog" {
        return None;
    }
    let project = snapshot.project_of(folder)?;
    let output = output_folder(snapshot, &project);
    let is_sample = paths::below(folder, &project)?.iter().any(|part| SAMPLES.contains(&part));
    let is_top = if has_list {
        has_envelope || is_named || output != project && folder.starts_with(&output)
    } else if is_named {
        folder.starts_with(&output)
    } else {
        // An older story's name goes on with its number.
        let is_leaf = |name| leaf_slug(name).is_some_and(|it| !it.starts_with(char::is_numeric));
        folder.parent() == Some(&output) && snapshot.listing(folder).files().any(is_leaf)
    };
    (is_top && !is_sample).then_some(project)
}

/// What follows the type in a name such as `story-cart.md`.
pub fn leaf_slug(name: &str) -> Option<&str> {
    let (kind, slug) = name.strip_suffix(".md")?.split_once('-')?;
    Words::LEAF_TYPES.known.contains(&kind).then_some(slug)
}

impl Container {
    pub fn at(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Arc<Self>> {
        snapshot.get::<Self>(folder)
    }

    /// The container that `folder` is, or is the `tickets` folder of.
    pub fn around(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Arc<Self>> {
        match paths::split(folder)? {
            (parent, NESTED_FOLDER) => Self::at(snapshot, parent),
            _ => Self::at(snapshot, folder),
        }
    }

    /// What the file `name` is, in its folder or its `tickets` folder.
    pub fn kind_of(&self, folder: &Utf8Path, name: &str) -> Option<TicketFile> {
        if name == LIST_FILE {
            return Some(TicketFile::List);
        }
        let stem = name.strip_suffix(".md").filter(|stem| !stem.starts_with('.'))?;
        if folder == self.folder && stem == self.name() {
            return Some(TicketFile::Envelope);
        }
        let lower = stem.to_lowercase();
        let is_document = folder == self.top && DOCUMENTS.iter().any(|it| lower.starts_with(it));
        (!is_document).then_some(TicketFile::Page)
    }

    pub fn name(&self) -> &str {
        self.folder.file_name().unwrap_or_default()
    }

    pub fn envelope(&self) -> Utf8PathBuf {
        self.folder.join(format!("{}.md", self.name()))
    }

    pub fn list(&self) -> Utf8PathBuf {
        self.children.join(LIST_FILE)
    }

    pub fn is_nested(&self) -> bool {
        self.children != self.folder
    }

    pub fn is_epic(&self) -> bool {
        self.top != self.folder
    }

    /// Its epics by name, from both layouts, since a migration may have moved only some.
    pub fn epics(&self, snapshot: &Snapshot) -> Vec<Arc<Self>> {
        let mut epics = Vec::new();
        for folder in [&self.children, &self.folder] {
            let listing = snapshot.listing(folder);
            let names = listing.folders().filter(|name| name.starts_with("epic-"));
            epics.extend(names.filter_map(|name| Self::at(snapshot, &folder.join(name))));
        }
        epics.sort_by(|a, b| a.name().cmp(b.name()));
        epics.dedup_by(|later, earlier| later.name() == earlier.name());
        epics
    }
}

/// The folder of the initiatives and the backlog.
pub fn output_folder(snapshot: &Snapshot, project: &Utf8Path) -> Utf8PathBuf {
    let usual =
        || lone_repository(snapshot, project).unwrap_or_else(|| project.join("_bmad-output"));
    snapshot.get::<Homes>(project).output.clone().unwrap_or_else(usual)
}

struct LoneRepository;

impl Query for LoneRepository {
    type Value = Option<Utf8PathBuf>;

    fn compute(snapshot: &Snapshot, folder: &Utf8Path) -> Self::Value {
        let above = folder.parent().and_then(|parent| snapshot.get::<Self>(parent));
        let holds_tickets = |name: &str| {
            let (own, is_named) = (
                folder.join(name),
                name.starts_with("initiative-") || name.starts_with("program-"),
            );
            let has_list =
                || snapshot.first_file(&own, &[LIST_FILE, "tickets/tickets.toml"]).is_some();
            is_named && snapshot.is_file(&own.join(format!("{name}.md"))) && has_list()
        };
        above.or_else(|| {
            snapshot.listing(folder).folders().any(holds_tickets).then(|| folder.to_owned())
        })
    }
}

/// The output folder around `folder`, where that is checked out with no project around it.
pub fn lone_repository(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
    if Folders::nearest(snapshot, folder).is_some() {
        None
    } else {
        snapshot.get::<LoneRepository>(folder)
    }
}
