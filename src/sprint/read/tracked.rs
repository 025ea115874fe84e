//! A tracker's rows, joined to ids and to story files.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::Utf8Path;

use super::{Planned, Sources, StoryFile, titles};
use crate::language::{Id, Status, WrittenId, mentions};
use crate::project::{Document, Query, Snapshot, settings};
use crate::sprint::facts::tracker::{Role, Row, STATUSES};
use crate::sprint::facts::{Stated, details};
use crate::syntax::Span;

#[derive(Debug, Default)]
pub struct Tracked {
    pub sources: Arc<Sources>,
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
        let sources = Sources::with_key(snapshot, key);
        let Some(document) = sources.tracker.as_ref().and_then(|path| snapshot.document(path))
        else {
            return Arc::new(Self { sources, ..Self::default() });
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
            Planned::of(snapshot, &sources).stories.contains_key(&id)
                || sources.story(snapshot, id).is_some()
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
        Arc::new(Self { sources, document: Some(document), ..tracked })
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
    pub fn of(snapshot: &Snapshot, sources: &Sources) -> Arc<Self> {
        snapshot.get::<Self>(sources.key())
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
        titles::slug(self.text(row.key), row.id)
    }

    /// The title that a comment such as `# Epic 2: Loans` gives an epic.
    pub fn epic_title(&self, epic: Id) -> Option<&str> {
        let comments = &details(self.document.as_deref()?)?.tracker.comments;
        comments.iter().map(|&span| self.text(span)).find_map(|comment| {
            let (label, title) = comment.split_once([':', '：'])?;
            let mention = *mentions::find(label).first()?;
            let is_its =
                mention.is_epic && mention.id == epic && mention.span.end == label.trim_end().len();
            is_its.then(|| title.trim_matches([' ', '=', '-', '#', '─', '═']))
        })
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

    /// The file that is named after the key, else the one story of that id.
    pub fn file_of(&self, snapshot: &Snapshot, row: &Row) -> Option<StoryFile> {
        let (sources, id) = (&self.sources, row.id);
        let is_named = |row: &Row, path: &Utf8Path| {
            titles::is_named_after(path.file_stem().unwrap_or_default(), self.text(row.key), row.id)
        };
        let named = sources.named(id).iter().filter(|path| is_named(row, path));
        let files =
            named.filter_map(|it| StoryFile::even_if_excluded(snapshot, &sources.project, it));
        let mut files: Vec<_> = files.collect();
        files.iter_mut().for_each(|file| file.id = id);
        // Of copies, workflows write to the one beside the tracker.
        let is_beside = |file: &StoryFile| file.document.path.parent() == sources.key().parent();
        if files.iter().any(is_beside) {
            files.retain(is_beside);
        }
        let exact = StoryFile::rank(files).into_iter().next();
        if exact.is_some() && sources.named(id).len() == 1 {
            return exact;
        }

        let is_free = |file: &StoryFile| {
            let readings = WrittenId::in_name(file.stem());
            let mut rows = readings.iter().flat_map(|it| self.rows_of(it.id, Role::Story));
            rows.all(|other| other.key == row.key || !is_named(other, &file.document.path))
        };
        let is_alone =
            self.rows_of(id, Role::Story).all(|it| self.text(it.key) == self.text(row.key));
        if let Some(exact) = exact {
            let mut specs = sources.candidates(snapshot, id).into_iter().filter(is_free);
            return specs.find(|spec| is_alone && spec.outranks(&exact)).or(Some(exact));
        }
        let mut stories = sources.stories(snapshot, id);
        stories.retain(is_free);
        if stories.len() > 1 || !is_alone {
            stories.retain(|file| titles::agree(file.title(), self.slug(row)));
        }
        stories.pop().filter(|_| stories.is_empty())
    }

    pub fn row_of(&self, snapshot: &Snapshot, file: &StoryFile) -> Option<&Row> {
        let stem = file.stem();
        let readings = WrittenId::in_name(stem).into_iter();
        let mut rows =
            readings.map(|it| it.id).chain([file.id]).flat_map(|id| self.rows_of(id, Role::Story));
        rows.find(|row| {
            self.file_of(snapshot, row).is_some_and(|it| it.document.path == file.document.path)
        })
    }

    /// The file of a story, by its key if it has one.
    pub fn file(&self, snapshot: &Snapshot, id: Id) -> Option<StoryFile> {
        match self.row(id, Role::Story) {
            Some(row) => self.file_of(snapshot, row),
            None => self.sources.story(snapshot, id),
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

    /// Whether the story has a row, or was split into stories that have.
    pub fn covers(&self, id: Id) -> bool {
        let next = self.by_id.range((Role::Story, id)..).next();
        next.is_some_and(|((role, it), _)| *role == Role::Story && it.lineage().any(|it| it == id))
    }
}
