//! A tracker's rows, joined to ids and to story files.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8Path;

use super::{Planned, Product, StoryFile};
use crate::language::{Id, Status, WrittenId};
use crate::project::{Document, Query, Snapshot, settings};
use crate::sprint::facts::tracker::{Role, Row, STATUSES};
use crate::sprint::facts::{Stated, details};
use crate::sprint::likeness::{self, Likeness};
use crate::syntax::Span;

#[derive(Debug, Default)]
pub struct Tracked {
    pub product: Arc<Product>,
    pub document: Option<Arc<Document>>,
    /// In the order of the file.
    pub rows: Vec<Row>,
    /// Those in comments that have no live row.
    pub buried: Vec<Row>,
    by_id: BTreeMap<(Role, Id), Vec<usize>>,
}

impl Query for Tracked {
    type Value = Arc<Self>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Self> {
        let product = Product::with_key(snapshot, key);
        let Some(document) = product.tracker.as_ref().and_then(|path| snapshot.document(path))
        else {
            return Arc::new(Self { product, ..Self::default() });
        };
        let Some(read) = details(&document).map(|it| &it.tracker) else { return Arc::default() };
        let (text, settings) = (document.text(), settings::governing(snapshot, document.folder()));
        let mut claims: BTreeMap<Id, usize> = BTreeMap::new();
        for reading in
            read.live.iter().filter(|it| it.role == Role::Story).flat_map(|it| &it.readings)
        {
            *claims.entry(reading.id).or_default() += 1;
        }
        let is_known = |id| {
            Planned::of(snapshot, &product).stories.contains_key(&id)
                || product.story(snapshot, id).is_some()
        };
        let weighed = |row: &Row| {
            // A shorter reading wins unless the longer is known, or another key has the shorter.
            let is_meant =
                |long: Id, short: Id| claims.get(&short) > claims.get(&long) || is_known(long);
            let pair = row.readings.windows(2).find(|it| is_meant(it[0].id, it[1].id));
            let id =
                pair.map(|it| it[0]).or(row.readings.last().copied()).map_or(row.id, |it| it.id);
            let stated =
                Stated::read(text, &text[row.value]).map(|it| it.as_declared(text, &settings));
            Row { id, status: stated.and_then(|it| it.status), ..row.clone() }
        };
        let mut tracked = Self { rows: read.live.iter().map(weighed).collect(), ..Self::default() };
        group_by_epic(&mut tracked.rows);
        for (index, row) in tracked.rows.iter().enumerate() {
            tracked.by_id.entry((row.role, row.id)).or_default().push(index);
        }
        tracked.buried = read
            .buried
            .iter()
            .map(weighed)
            .filter(|it| tracked.row(it.id, it.role).is_none())
            .collect();
        Arc::new(Self { product, document: Some(document), ..tracked })
    }
}

/// A ticket lies in the epic above it, and `supp-epic-1` is the epic of the `se1-1` below it.
fn group_by_epic(rows: &mut [Row]) {
    let epics: Vec<Id> = rows.iter().filter(|it| it.role == Role::Epic).map(|it| it.id).collect();
    let mut above: Option<(Id, Id)> = None;
    for index in 0..rows.len() {
        let Row { role, id, .. } = rows[index];
        if role == Role::Epic {
            let next = rows.get(index + 1).filter(|it| it.role == Role::Story && it.id.depth() > 1);
            let alias =
                next.map(|it| it.id.epic()).filter(|it| id.has_series() && !epics.contains(it));
            above = Some((id, alias.unwrap_or(id)));
        }
        let row = &mut rows[index];
        match above {
            Some((written, epic)) if role != Role::Story && written == id => {
                (row.id, row.epic) = (epic, epic)
            }
            Some((_, epic)) if role == Role::Story && (id.is_ticket() || id.is_within(epic)) => {
                row.epic = epic
            }
            _ => {}
        }
    }
}

impl Tracked {
    pub fn of(snapshot: &Snapshot, product: &Product) -> Arc<Self> {
        snapshot.get::<Self>(product.key())
    }

    /// The tracker, if it can be trusted to show all its rows.
    pub fn sound(&self) -> Option<&Document> {
        let document = self.document.as_deref()?;
        let has_rows = document.facts.root().entry(STATUSES).is_some();
        (has_rows && details(document)?.tracker.are_all_seen).then_some(document)
    }

    pub fn text(&self, span: Span) -> &str {
        self.document.as_ref().map_or("", |document| &document.text()[span])
    }

    pub fn slug(&self, row: &Row) -> &str {
        likeness::slug(self.text(row.key))
    }

    pub fn stories(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.role == Role::Story)
    }

    pub fn rows_of(&self, id: Id, role: Role) -> impl Iterator<Item = &Row> {
        self.by_id.get(&(role, id)).into_iter().flatten().map(|&index| &self.rows[index])
    }

    pub fn row(&self, id: Id, role: Role) -> Option<&Row> {
        self.rows_of(id, role).next()
    }

    pub fn at(&self, key: Span) -> Option<&Row> {
        self.rows.binary_search_by_key(&key, |row| row.key).ok().map(|index| &self.rows[index])
    }

    /// The file that has the key for its name; else the story of that id, unless it is plainly
    /// another story or another key's.
    pub fn file_of(&self, snapshot: &Snapshot, row: &Row) -> Option<StoryFile> {
        let is_named = |row: &Row, path: &Utf8Path| {
            path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case(self.text(row.key)))
        };
        let named = self.product.named(row.id).iter().filter(|it| is_named(row, it));
        // Of copies, workflows write to the one beside the tracker.
        let is_away = |it: &StoryFile| it.document.path.parent() != self.product.key().parent();
        let exact = named.filter_map(|it| StoryFile::at(snapshot, it));
        let exact = exact.min_by(|a, b| (is_away(a), a.rank()).cmp(&(is_away(b), b.rank())));
        exact.or_else(|| {
            let fit = |row: &Row, file: &StoryFile| {
                (is_named(row, &file.document.path), file.likeness(self.slug(row)))
            };
            let is_free = |file: &StoryFile| {
                self.rows_of(row.id, Role::Story).all(|it| fit(it, file) <= fit(row, file))
            };
            let files = self.product.stories(snapshot, row.id).into_iter().rev().filter(is_free);
            let has_slug = |file: &StoryFile| {
                !likeness::slug(file.stem())
                    .trim_matches(['.', '-'])
                    .trim_end_matches("story")
                    .is_empty()
            };
            files
                .filter(|it| fit(row, it).1 > Likeness::Different || !has_slug(it))
                .max_by_key(|it| fit(row, it))
        })
    }

    pub fn row_of(&self, snapshot: &Snapshot, file: &StoryFile) -> Option<&Row> {
        let stem = file.stem();
        let readings = WrittenId::in_name(stem).into_iter();
        let named = readings
            .flat_map(|it| self.rows_of(it.id, Role::Story))
            .find(|row| self.text(row.key) == stem);
        let mut rows = named.into_iter().chain(self.rows_of(file.id, Role::Story));
        rows.find(|row| {
            self.file_of(snapshot, row).is_some_and(|it| it.document.path == file.document.path)
        })
    }

    /// The file of a story, by its key if it has one.
    pub fn file(&self, snapshot: &Snapshot, id: Id) -> Option<StoryFile> {
        match self.row(id, Role::Story) {
            Some(row) => self.file_of(snapshot, row),
            None => self.product.story(snapshot, id),
        }
    }

    /// The story file that disagrees with `row`, with the row's status.
    pub fn drift(&self, snapshot: &Snapshot, row: &Row) -> Option<(StoryFile, Status)> {
        if row.role != Role::Story {
            return None;
        }
        let (status, file) = (row.status?, self.file_of(snapshot, row)?);
        file.disagrees_with(status).then_some((file, status))
    }

    /// Whether the story is of an earlier sprint: the tracker starts with a later epic, and no
    /// plan in force has the story.
    pub fn has_moved_past(&self, snapshot: &Snapshot, id: Id) -> bool {
        let is_planned = || {
            Planned::of(snapshot, &self.product).stories.get(&id).is_some_and(|it| it.is_binding)
        };
        !self.rows.is_empty()
            && self.rows.iter().all(|row| id.is_of_an_epic_before(row.id))
            && !is_planned()
    }

    /// Whether the story has a row, or was split into stories that have.
    pub fn covers(&self, id: Id) -> bool {
        let next = self.by_id.range((Role::Story, id)..).next();
        next.is_some_and(|((role, it), _)| *role == Role::Story && it.lineage().any(|it| it == id))
    }
}
