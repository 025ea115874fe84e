//! A tracker's rows joined to ids, what it lacks, and how a row is added.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::facts::tracker::{self, Role, Row, STATUSES};
use super::facts::{Id, Status};
use super::{Planned, Sprint, StoryFile, details};
use crate::project::{Document, Edit, Snapshot};
use crate::syntax::{Span, lines, yaml};

#[derive(Debug, Default)]
pub struct Tracked {
    pub document: Option<Arc<Document>>,
    /// In the order of the file.
    pub rows: Vec<(Id, Row)>,
    /// Those in comments that have no live row.
    pub buried: Vec<(Id, Row)>,
    by_id: BTreeMap<(Id, Role), Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewRow {
    pub id: Id,
    pub role: Role,
    pub key: String,
    pub status: String,
}

impl NewRow {
    pub fn line(&self) -> String {
        let is_plain = self.key.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let is_date = !self.key.contains(char::is_alphabetic);
        let key = if is_plain && !is_date { self.key.clone() } else { yaml::scalar(&self.key) };
        format!("{key}: {}", self.status)
    }
}

fn order(id: Id, role: Role) -> (Id, Role, Id) {
    (id.epic(), role, id)
}

impl Tracked {
    pub fn of(snapshot: &Snapshot, sprint: &Sprint) -> Arc<Self> {
        sprint.derive(snapshot, || {
            let document = sprint.tracker.as_ref().and_then(|path| snapshot.document(path));
            let Some(tracker) = document.as_deref().and_then(details).map(|it| &it.tracker) else {
                return Self::default();
            };
            let mut claims: BTreeMap<Id, usize> = BTreeMap::new();
            for short in tracker.rows.iter().filter_map(|row| row.readings.last()) {
                *claims.entry(short.id).or_default() += 1;
            }
            let is_known = |id| {
                Planned::of(snapshot, sprint).stories.contains_key(&id)
                    || sprint.story(snapshot, id).is_some()
            };
            let joined = |row: &Row| match row.readings[..] {
                [long, short]
                    if !is_known(long.id) && claims.get(&short.id).is_none_or(|&it| it == 1) =>
                {
                    (short.id, row.clone())
                }
                _ => (row.readings[0].id, row.clone()),
            };
            let mut tracked =
                Self { rows: tracker.rows.iter().map(joined).collect(), ..Self::default() };
            for (index, (id, row)) in tracked.rows.iter().enumerate() {
                tracked.by_id.entry((*id, row.role)).or_default().push(index);
            }
            let buried = tracker.buried.iter().map(joined);
            tracked.buried =
                buried.filter(|(id, row)| tracked.row(*id, row.role).is_none()).collect();
            Self { document, ..tracked }
        })
    }

    /// The tracker, if it can be trusted to show all its rows.
    pub fn sound(&self) -> Option<&Document> {
        self.document
            .as_deref()
            .filter(|it| it.facts.sound_root().is_some_and(|it| it.entry(STATUSES).is_some()))
    }

    pub fn text(&self, span: Span) -> &str {
        self.document.as_ref().map_or("", |document| &document.text()[span])
    }

    pub fn row(&self, id: Id, role: Role) -> Option<&Row> {
        Some(&self.rows[*self.by_id.get(&(id, role))?.first()?].1)
    }

    pub fn at(&self, key: Span) -> Option<&(Id, Row)> {
        self.rows.binary_search_by_key(&key, |(_, row)| row.key).ok().map(|index| &self.rows[index])
    }

    /// Where several keys share an id, a story's row is the one it is named after.
    pub fn row_of(&self, file: &StoryFile) -> Option<&Row> {
        let mut rows =
            self.by_id.get(&(file.id, Role::Story))?.iter().map(|&index| &self.rows[index].1);
        rows.find(|row| Some(self.text(row.key)) == file.document.path.file_stem())
            .or(self.row(file.id, Role::Story))
    }

    /// The story file that disagrees with `row`, with the row's status.
    pub fn drift(
        &self,
        snapshot: &Snapshot,
        sprint: &Sprint,
        id: Id,
        row: &Row,
    ) -> Option<(StoryFile, Status)> {
        let status = row.status.filter(|_| row.role == Role::Story)?;
        let file = sprint.story(snapshot, id).filter(|file| self.row_of(file) == Some(row))?;
        file.disagrees_with(status).then_some((file, status))
    }

    /// Whether the story has a row, or was split into stories that have.
    pub fn covers(&self, id: Id) -> bool {
        let later =
            self.by_id.range((id, Role::Story)..).filter(|((_, role), _)| *role == Role::Story);
        later.take(1).any(|((it, _), _)| {
            std::iter::successors(Some(*it), |it| it.parent()).any(|it| it == id)
        })
    }

    pub fn is_buried(&self, id: Id) -> bool {
        self.buried.iter().any(|(it, _)| *it == id)
    }

    /// The rows that `stories` need: their own, and those of epics that are new.
    pub fn rows_for(&self, stories: &[(Id, String)], epics: &[Id]) -> Vec<NewRow> {
        let new = |id, role, key: String, status: &str| {
            // A row that a comment swallowed comes back as it was.
            let buried = self.buried.iter().find(|(it, row)| (*it, row.role) == (id, role));
            let (key, status) = buried.map_or((key, status), |(_, it)| {
                (self.text(it.key).to_owned(), self.text(it.value))
            });
            NewRow { id, role, key, status: status.to_owned() }
        };
        let mut rows: Vec<_> =
            stories.iter().map(|(id, key)| new(*id, Role::Story, key.clone(), "backlog")).collect();
        let epics: BTreeSet<Id> =
            stories.iter().map(|(id, _)| id).chain(epics).map(|id| id.epic()).collect();
        for epic in epics.into_iter().filter(|&epic| self.row(epic, Role::Epic).is_none()) {
            rows.push(new(epic, Role::Epic, format!("epic-{epic}"), "backlog"));
            if self.row(epic, Role::Retrospective).is_none() {
                rows.push(new(
                    epic,
                    Role::Retrospective,
                    format!("epic-{epic}-retrospective"),
                    "optional",
                ));
            }
        }
        rows.sort_by_key(|row| order(row.id, row.role));
        rows
    }

    /// The rows for every epic and story that has none.
    pub fn missing(&self, snapshot: &Snapshot, sprint: &Sprint) -> Vec<NewRow> {
        let planned = Planned::of(snapshot, sprint);
        let mut stories = BTreeMap::new();
        for (&id, entry) in planned.stories.iter().filter(|(_, it)| it.is_binding) {
            stories.insert(id, tracker::story_key(id, entry.title()));
        }
        for file in sprint.named_ids().filter_map(|id| sprint.story(snapshot, id)) {
            if file.story().status() == Some(Status::Closed) {
                stories.remove(&file.id);
            } else if let Some(key) = file.key() {
                stories.insert(file.id, key);
            } else {
                stories.entry(file.id).or_insert_with(|| tracker::story_key(file.id, file.title()));
            }
        }
        let stories: Vec<_> = stories.into_iter().filter(|(id, _)| !self.covers(*id)).collect();
        let epics: Vec<_> = (planned.epics.iter().chain(&planned.stories))
            .filter(|(_, it)| it.is_binding)
            .map(|(id, _)| *id)
            .collect();
        self.rows_for(&stories, &epics)
    }

    /// Edits that put `new`, which is in order, on lines of their own beside their neighbours.
    /// `None` unless the statuses are a plain list of `key: status` lines.
    pub fn insertions(&self, new: &[NewRow]) -> Option<Vec<Edit>> {
        let document = self.sound()?;
        let (text, statuses) = (document.text(), document.facts.root().entry(STATUSES)?);
        let (entries, newline) = (statuses.value.entries(), lines::ending(text));
        let is_own_line = |key: Span| lines::before(text, key.start).trim().is_empty();
        let is_flat = entries
            .iter()
            .all(|it| is_own_line(it.key.span) && !it.value.is_map() && !it.value.is_list());
        let is_block = !text[statuses.value.span].starts_with('{') && statuses.value.is_map();
        let is_blank = lines::after(text, statuses.key.span.end).split('#').next()?.trim() == ":"
            && statuses.value.is_null();
        if !is_flat || !(is_block || is_blank) {
            return None;
        }
        let indentation = entries.first().map_or("  ", |it| lines::before(text, it.key.span.start));
        let end_of = |row: &Row| {
            let entry = &entries[entries.partition_point(|it| it.key.span.end < row.key.end)];
            let written = entry.value.text().map_or(row.key.end, |_| entry.value.span.end);
            lines::line_at(text, text[..written].trim_end().len()).end
        };
        let mut sorted: Vec<_> =
            self.rows.iter().map(|(id, row)| (order(*id, row.role), row)).collect();
        sorted.sort_by_key(|(order, _)| *order);
        let edits = new.iter().map(|row| {
            let index = sorted.partition_point(|(it, _)| *it < order(row.id, row.role));
            let previous = index.checked_sub(1).map(|index| sorted[index]);
            let is_kin = |it: &((Id, Role, Id), &Row)| it.0.0 == row.id.epic();
            let line = format!("{indentation}{}", row.line());
            match sorted
                .get(index)
                .copied()
                .filter(|it| is_kin(it) && !previous.is_some_and(|it| is_kin(&it)))
            {
                Some((_, next)) => {
                    Edit::insert(lines::line_at(text, next.key.start).start, line + newline)
                }
                None => {
                    let end = previous
                        .map_or(lines::line_at(text, statuses.key.span.end).end, |(_, it)| {
                            end_of(it)
                        });
                    let gap =
                        if row.role == Role::Epic && previous.is_some() { newline } else { "" };
                    Edit::insert(end, format!("{newline}{gap}{line}"))
                }
            }
        });
        let mut edits: Vec<Edit> = edits.collect();
        edits.sort_by_key(|edit| edit.span);
        edits.dedup_by(|later, earlier| {
            let is_same_place = later.span == earlier.span;
            earlier.text += if is_same_place { &later.text } else { "" };
            is_same_place
        });
        Some(edits)
    }
}
