//! The files of one container.

use std::sync::Arc;

use camino::Utf8PathBuf;

use super::Container;
use crate::project::{Document, Snapshot};
use crate::sprint::facts::record::{Record, Role};
use crate::sprint::facts::tickets::TicketFile;

/// An epic, a child initiative, or the top of the tree.
#[derive(Debug, Default)]
pub struct Group {
    pub slug: String,
    /// Its table in the parent's list.
    pub listing: Option<Record>,
    /// `None` until it has a folder.
    pub container: Option<Arc<Container>>,
    pub envelope: Option<Record>,
    pub list: Option<Arc<Document>>,
    /// Its leaf files and plans, joined or not.
    pub pages: Vec<Record>,
    /// A file of it that does not parse or cannot be read, and so may hide tickets.
    pub unread: Option<Utf8PathBuf>,
}

impl Group {
    pub(super) fn read(snapshot: &Snapshot, container: Arc<Container>) -> Self {
        let mut unread = None;
        let mut read = |path: Utf8PathBuf| {
            if !snapshot.is_file(&path) || snapshot.place(&path).is_none() {
                return None;
            }
            let document = snapshot.document(&path);
            let is_broken =
                |it: &Arc<Document>| it.is(TicketFile::List) && it.facts.parsed_root().is_none();
            if document.as_ref().is_none_or(is_broken) {
                unread.get_or_insert(path);
            }
            document
        };
        let (list, envelope) = (read(container.list()), read(container.envelope()));
        let listing = snapshot.listing(&container.children);
        let is_page =
            |name: &&str| container.kind_of(&container.children, name) == Some(TicketFile::Page);
        let pages =
            listing.files().filter(is_page).filter_map(|it| read(container.children.join(it)));
        let pages = pages.filter(|it| Role::of(it.facts.root()).is_some());
        Self {
            pages: pages.map(Record::front_matter).collect(),
            slug: container.name().to_owned(),
            listing: None,
            envelope: envelope.map(Record::front_matter),
            container: Some(container),
            list,
            unread,
        }
    }

    /// Its folder lies among the parent's children, or beside the parent.
    pub(super) fn child_initiative(snapshot: &Snapshot, parent: &Container, slug: &str) -> Self {
        let places = [parent.children.join(slug), parent.folder.with_file_name(slug)];
        if slug.is_empty() || slug.contains(['/', '\\']) || slug.starts_with('.') {
            return Self::default();
        }
        let container = places.iter().find_map(|it| Container::at(snapshot, it));
        let envelope = container.as_ref().and_then(|it| snapshot.document(&it.envelope()));
        Self { container, envelope: envelope.map(Record::front_matter), ..Self::default() }
    }

    pub fn id(&self) -> Option<&str> {
        self.listing.as_ref()?.id()
    }

    /// Only its envelope says so, whatever its tickets say.
    pub fn status(&self) -> &str {
        self.envelope.as_ref().map_or("", |it| it.text("status"))
    }

    pub fn title(&self) -> &str {
        let mut titles =
            [&self.listing, &self.envelope].into_iter().flatten().map(|it| it.text("title"));
        titles.find(|it| !it.is_empty()).unwrap_or(&self.slug)
    }

    pub fn pages(&self, role: Role) -> impl Iterator<Item = &Record> {
        self.pages.iter().filter(move |it| Role::of(it.node()) == Some(role))
    }
}
