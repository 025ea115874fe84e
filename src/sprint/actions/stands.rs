//! The stories that a document gives a line each: its title, their headings or their keys.

use camino::Utf8PathBuf;

use super::renumber::Room;
use super::{layout, status};
use crate::language::{Id, Status};
use crate::project::{Document, Snapshot};
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::facts::{Artifact, kind_of};
use crate::sprint::read::{Planned, Product, StoryFile, Tracked};
use crate::syntax::{Span, lines};

/// Where a story stands in a document, and in the sprint.
pub struct Stand {
    pub id: Id,
    /// What the sprint commands know it by: its id, or its key where two share one.
    pub name: String,
    pub line: Span,
    pub status: Option<Status>,
    pub has_file: bool,
    pub has_drift: bool,
    pub tracker: Option<Utf8PathBuf>,
}

pub fn stands(snapshot: &Snapshot, document: &Document) -> Vec<Stand> {
    let Some(kind) = kind_of(document) else { return Vec::new() };
    let tracked = Tracked::of(snapshot, &Product::of(snapshot, document));
    let stand = |id: Id, at: Span, row: Option<&Row>, file: Option<StoryFile>| {
        let key = if tracked.rows_of(id, Role::Story).count() > 1 { row } else { None };
        let own = file.as_ref().map_or(Some(Status::Backlog), StoryFile::standing);
        Stand {
            id,
            name: key.map_or(id.to_string(), |it| tracked.text(it.key).to_owned()),
            line: lines::line_at(document.text(), at.start),
            status: row.map_or(own, |it| it.status),
            has_file: file.is_some(),
            has_drift: row.is_some_and(|it| tracked.drift(snapshot, it).is_some()),
            tracker: tracked.product.tracker.clone(),
        }
    };
    match kind {
        Artifact::Tracker if tracked.product.key() == document.path => {
            let rows = tracked.stories();
            rows.map(|it| stand(it.id, it.key, Some(it), tracked.file_of(snapshot, it))).collect()
        }
        Artifact::Epics | Artifact::Prd => {
            let planned = Planned::of(snapshot, &tracked.product);
            let items = layout::items(document).filter(|it| {
                let is_split = || planned.stories.keys().any(|part| part.parent() == Some(it.id));
                let is_current = match tracked.row(it.id, Role::Story) {
                    None => it.status.is_none() && !tracked.covers(it.id) && !is_split(),
                    Some(_) => true,
                };
                let entry = planned.stories.get(&it.id).filter(|it| it.is_binding);
                is_current
                    && entry
                        .is_some_and(|own| own.item == **it && own.document.path == document.path)
            });
            items
                .map(|it| {
                    stand(
                        it.id,
                        it.span,
                        tracked.row(it.id, Role::Story),
                        tracked.file(snapshot, it.id),
                    )
                })
                .collect()
        }
        Artifact::Story => {
            let Some(file) = StoryFile::at(snapshot, &document.path) else { return Vec::new() };
            let row = tracked.row_of(snapshot, &file);
            let own = tracked.file(snapshot, file.id);
            let is_story = row.is_some() || own.is_some_and(|it| it.document.path == document.path);
            is_story.then(|| stand(file.id, file.span(), row, Some(file))).into_iter().collect()
        }
        _ => Vec::new(),
    }
}

/// The words that the stories of a document can be set to.
pub fn statuses(snapshot: &Snapshot, document: &Document) -> Vec<String> {
    status::words(snapshot, &Product::of(snapshot, document))
}

/// The id for a new story after `id`: the next number, or a letter if started work has that.
pub fn id_after(snapshot: &Snapshot, document: &Document, id: Id) -> Option<String> {
    Room::id_after(snapshot, &Product::of(snapshot, document), id).map(|it| it.to_string())
}
