//! Fills the model from epics and stories in Markdown, with a `sprint-status.yaml` or without one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use camino::Utf8Path;

use super::planned::Entry;
use super::{Planned, Sources, StoryFile, Tracked, classify, missing, titles, waits};
use crate::language::{Id, Status};
use crate::project::{Query, Snapshot};
use crate::sprint::facts::tracker::{Role, Row};
use crate::sprint::model::{Epic, Membership, Sprint, Story, StoryText};

struct FromMarkdown<const WITH_ALL_WAITS: bool>;

impl<const WITH_ALL_WAITS: bool> Query for FromMarkdown<WITH_ALL_WAITS> {
    type Value = Arc<Sprint>;

    fn compute(snapshot: &Snapshot, key: &Utf8Path) -> Arc<Sprint> {
        let tracked = snapshot.get::<Tracked>(key);
        let planned = Planned::of(snapshot, &tracked.sources);
        let reader = Reader { snapshot, tracked: &tracked, planned: &planned };
        let has_keys = !tracked.rows.is_empty() || tracked.sound().is_some();
        let (mut sprint, stories) = if has_keys { reader.by_keys() } else { reader.by_files() };
        reader.add_epics(&mut sprint, stories);
        close_split_stories(&mut sprint);
        sprint.project = tracked.sources.project.clone();
        reader.add_unnumbered(&mut sprint, has_keys);
        sprint.waits = waits::of(&sprint, &planned, WITH_ALL_WAITS);
        sprint.finish()
    }
}

/// It lacks the prerequisites of finished stories, so that their files need no parsing.
pub fn sprint(snapshot: &Snapshot, sources: &Sources) -> Arc<Sprint> {
    snapshot.get::<FromMarkdown<false>>(sources.key())
}

pub fn sprint_with_all_waits(snapshot: &Snapshot, sources: &Sources) -> Arc<Sprint> {
    snapshot.get::<FromMarkdown<true>>(sources.key())
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    tracked: &'a Tracked,
    planned: &'a Planned,
}

/// A story with the id of its epic; none for a story that the tracker lacks.
type Placed = (Option<Id>, Story);

impl Reader<'_> {
    fn by_keys(&self) -> (Sprint, Vec<Placed>) {
        let Self { snapshot, tracked, .. } = *self;
        let mut rows: Vec<_> = tracked.stories().collect();
        rows.sort_by_key(|row| (row.epic, row.id));
        let mut stories: Vec<_> =
            rows.iter().map(|row| (Some(row.epic), self.keyed(row))).collect();
        for missing in missing::stories(snapshot, tracked) {
            let file = tracked.sources.story(snapshot, missing.id);
            let story = self.story(missing.id, self.planned.stories.get(&missing.id), file);
            stories.push((None, Story { membership: Membership::Untracked, ..story }));
        }
        let name = tracked.document.as_ref().and_then(|it| it.facts.root().text_at(&["project"]));
        (Sprint { name: name.map(str::to_owned), ..Sprint::default() }, stories)
    }

    fn keyed(&self, row: &Row) -> Story {
        let (tracked, entry) = (self.tracked, self.planned.stories.get(&row.id));
        let file = tracked.file_of(self.snapshot, row);
        let drift =
            row.status.zip(file.as_ref()).filter(|(status, file)| file.disagrees_with(*status));
        let drift = drift.and_then(|(_, file)| file.status());
        let mut story =
            self.story(row.id, entry, file).with_status(row.status, tracked.text(row.value));
        // The plan's title, unless only the file's is the one that the key spells.
        if let Some(planned) = entry.map(Entry::title).filter(|title| !title.is_empty())
            && (story.file.is_none()
                || titles::agree(planned, tracked.slug(row))
                || !titles::agree(&story.title, tracked.slug(row)))
        {
            planned.clone_into(&mut story.title);
        }
        let key = Some((tracked.text(row.key).to_owned(), row.clone()));
        self.judged(Story { key, drift, ..story })
    }

    fn by_files(&self) -> (Sprint, Vec<Placed>) {
        let (sources, planned) = (&self.tracked.sources, self.planned);
        let files = sources.named_ids().flat_map(|id| sources.stories(self.snapshot, id));
        let written = files
            .map(|file| (file.id, self.story(file.id, planned.stories.get(&file.id), Some(file))));
        let mut stories: Vec<_> = written.map(|(id, story)| (id, self.judged(story))).collect();
        // A story that was split lives on in its parts.
        let has_file: BTreeSet<Id> = stories.iter().flat_map(|(id, _)| id.lineage()).collect();
        let waiting =
            planned.stories.values().filter(|it| it.is_binding && !has_file.contains(&it.item.id));
        for entry in waiting.chain(&planned.namesakes) {
            stories.push((entry.item.id, self.story(entry.item.id, Some(entry), None)));
        }
        stories.sort_by_key(|(id, _)| *id);
        (Sprint::default(), stories.into_iter().map(|(id, it)| (Some(id.epic()), it)).collect())
    }

    /// A story as its file gives it, or else its plan.
    fn story(&self, id: Id, entry: Option<&Entry>, file: Option<StoryFile>) -> Story {
        let story = match file {
            Some(file) => Story::of_file(file.text),
            None => Story {
                title: entry.map(Entry::title).unwrap_or_default().to_owned(),
                ..Story::default()
            }
            .with_status(entry.and_then(|it| it.item.status).or(Some(Status::Backlog)), ""),
        };
        let gate = self.tracked.sources.gate(id).map(Utf8Path::to_owned);
        Story {
            id: id.to_string(),
            number: Some(id),
            entry: entry.map(Entry::location),
            gate,
            ..story
        }
    }

    fn judged(&self, story: Story) -> Story {
        let of_file = story
            .status
            .zip(story.file.as_ref())
            .and_then(|(status, file)| file.contradiction(status));
        let of_gate = || {
            let is_gated = story.is_unbegun() && story.gate.is_some();
            (is_gated && story.verdict(self.snapshot)? == "PASS")
                .then(|| "its gate has passed".to_owned())
        };
        Story { contradiction: of_file.or_else(of_gate), ..story }
    }

    fn add_epics(&self, sprint: &mut Sprint, stories: Vec<Placed>) {
        let Self { tracked, planned, .. } = *self;
        let mut ids: BTreeSet<Id> = stories.iter().filter_map(|(epic, _)| *epic).collect();
        ids.extend(tracked.rows.iter().filter(|row| row.role == Role::Epic).map(|row| row.epic));
        if tracked.rows.is_empty() && tracked.sound().is_none() {
            ids.extend(
                planned.epics.iter().filter(|(_, it)| it.is_binding).map(|(id, _)| id.epic()),
            );
        }
        let ids = Vec::from_iter(ids);
        for &id in &ids {
            let row = tracked.row(id, Role::Epic);
            sprint.epics.push(Epic {
                id: id.to_string(),
                number: Some(id),
                key: row.map(|row| tracked.text(row.key).to_owned()),
                title: planned
                    .epic_title(id)
                    .or_else(|| tracked.epic_title(id))
                    .unwrap_or_default()
                    .to_owned(),
                status: row.and_then(|row| row.status),
                word: row.map(|row| tracked.text(row.value).to_owned()),
                entry: planned.epics.get(&id).map(Entry::location),
                ..Epic::default()
            });
        }
        let place = |(epic, story): Placed| Story {
            epic: epic.and_then(|id| ids.binary_search(&id).ok()),
            ..story
        };
        sprint.stories.extend(stories.into_iter().map(place));
    }

    /// Specs and stories that have no id. A tracker counts only its keys.
    fn add_unnumbered(&self, sprint: &mut Sprint, has_keys: bool) {
        let paths = self.tracked.sources.unnumbered.iter();
        let files =
            paths.filter_map(|path| StoryText::of(self.snapshot, self.snapshot.document(path)?));
        let live =
            files.filter(|file| !classify::is_archived(&sprint.project, &file.document.path));
        let stories: Vec<_> =
            live.filter(|file| !file.statuses.is_empty()).map(Story::of_file).collect();
        let epic = (!has_keys && !stories.is_empty()).then_some(sprint.epics.len());
        sprint.epics.extend(
            epic.map(|_| Epic { title: "Stories with no id".to_owned(), ..Epic::default() }),
        );
        let membership = if has_keys { Membership::Beside } else { Membership::Counted };
        sprint
            .stories
            .extend(stories.into_iter().map(|it| self.judged(Story { epic, membership, ..it })));
    }
}

/// An open story whose several parts are all finished has nothing left to do.
fn close_split_stories(sprint: &mut Sprint) {
    let mut parts = BTreeMap::<_, Vec<bool>>::new();
    for story in &sprint.stories {
        if let Some(whole) = story.number.and_then(Id::parent) {
            parts
                .entry((story.epic, whole))
                .or_default()
                .push(story.status.is_some_and(Status::is_finished));
        }
    }
    for story in &mut sprint.stories {
        let own = story.number.and_then(|id| parts.get(&(story.epic, id)));
        if own.is_some_and(|finished| finished.len() > 1 && !finished.contains(&false))
            && story.status.is_some_and(|status| status <= Status::InProgress)
        {
            (story.status, story.word, story.contradiction) =
                (Some(Status::Closed), "split".to_owned(), None);
        }
    }
}
