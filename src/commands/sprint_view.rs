//! What an editor's tree of the sprints shows.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::actions::story::can_verify;
use super::{Answer, Call, Command};
use crate::language::{Id, Status};
use crate::project::{Location, paths};
use crate::sprint::model::{Epic, Membership, Queue, Sprint, Story};
use crate::sprint::report::{Drift, open_items};
use crate::sprint::store::{self, Store, StoreKind};
use crate::sprint::verify::{self, Verification};
use crate::sprint::{self, Planned};

/// Give every sprint of the project, with the place of each epic and story.
#[derive(Deserialize, JsonSchema)]
pub struct SprintView {}

impl Command for SprintView {
    fn run(self, call: &mut Call) -> Result<Answer> {
        run(call).map(Answer::of)
    }
}

/// A folder that is in no project has no products.
fn run(call: &Call) -> Result<Value> {
    let mut products = Vec::new();
    if let Ok(project) = store::project_at(&call.snapshot, &call.folder) {
        for store in Store::all(&call.snapshot, &project) {
            products.extend(View { call, store: &store }.product());
        }
    }
    Ok(json!({ "products": products }))
}

struct View<'a> {
    call: &'a Call<'a>,
    store: &'a Store,
}

/// The ids that a sprint's stories have.
#[derive(Default)]
struct Ids<'a> {
    taken: BTreeSet<Id>,
    /// The highest in each epic.
    last: BTreeMap<Id, Id>,
    shared: BTreeSet<&'a str>,
}

impl<'a> Ids<'a> {
    fn of(sprint: &'a Sprint) -> Self {
        let (mut ids, mut seen) = (Self::default(), BTreeSet::new());
        for story in &sprint.stories {
            ids.taken.extend(story.number);
            ids.shared.extend(seen.replace(&*story.id));
            for id in story.number.into_iter().flat_map(Id::lineage).filter(|id| id.is_counted()) {
                let last = ids.last.entry(id.parent().unwrap_or(id.epic())).or_insert(id);
                *last = id.max(*last);
            }
        }
        ids
    }
}

impl View<'_> {
    /// One that cannot be read has an `error`, and does not hide the others.
    fn product(&self) -> Option<Value> {
        let (snapshot, path) = (&*self.call.snapshot, self.store.path.as_deref());
        let (sprint, error) = match self.store.sprint(snapshot) {
            Ok(sprint) if sprint.epics.is_empty() && path.is_none() => return None,
            Ok(sprint) => (sprint, None),
            Err(error) => (Default::default(), Some(format!("{error:#}"))),
        };
        let (name, (done, total)) = (sprint.name.clone().or(self.store.name()), sprint.progress());
        Some(json!({
            "name": name.as_deref().or(self.store.project.file_name()),
            "tracker": path.and_then(|it| self.call.uri(it)),
            "error": error,
            "done": done,
            "total": total,
            "next": sprint.next().map(|index| &sprint.stories[index].id),
            "statuses": sprint::statuses(snapshot, self.store),
            "epics": self.epics(&sprint),
            "deferred": self.deferred(),
        }))
    }

    fn epics(&self, sprint: &Sprint) -> Vec<Value> {
        let ids = Ids::of(sprint);
        let untracked = self.untracked_epics(sprint);
        let mut epics = self.store.epics(sprint);
        for epic in &untracked {
            let later = epics.iter().position(|(it, _)| it.number > epic.number);
            epics.insert(later.unwrap_or(epics.len()), (epic, Vec::new()));
        }
        add_untracked(sprint, &mut epics);
        let is_loose = |it: &Story| it.membership == Membership::Beside && it.epic.is_none();
        let loose: Vec<_> =
            (0..sprint.stories.len()).filter(|&at| is_loose(&sprint.stories[at])).collect();
        let beside = Epic { title: "Specs with no id".to_owned(), ..Epic::default() };
        epics.extend((!loose.is_empty()).then_some((&beside, loose)));
        let described = epics.into_iter().map(|(epic, stories)| {
            let (uri, line) = self.place(epic.entry.clone());
            let stories = stories.into_iter().map(|index| self.story(sprint, index, &ids));
            json!({
                "id": epic.id, "title": epic.title, "status": epic.word, "done": epic.done, "total": epic.total,
                "uri": uri, "line": line, "end": self.id_at_end(sprint, epic, &ids), "stories": Vec::from_iter(stories),
            })
        });
        described.collect()
    }

    /// The epics of planned stories, where the tracker has neither them nor any of their stories.
    fn untracked_epics(&self, sprint: &Sprint) -> Vec<Epic> {
        let StoreKind::Markdown(sources) = &self.store.kind else { return Vec::new() };
        let planned = Planned::of(&self.call.snapshot, sources);
        let untracked = sprint.stories.iter().filter(|it| it.membership == Membership::Untracked);
        let mut ids: BTreeSet<_> = untracked.filter_map(|it| Some(it.number?.epic())).collect();
        ids.retain(|&id| sprint.epics.iter().all(|it| it.number != Some(id)));
        let epic = |id: Id| Epic {
            id: id.to_string(),
            number: Some(id),
            title: planned.epic_title(id).unwrap_or_default().to_owned(),
            entry: planned.epics.get(&id).map(|it| it.location()),
            ..Epic::default()
        };
        ids.into_iter().map(epic).collect()
    }

    /// The id under which `sprint insert` adds a story at the end of an epic.
    fn id_at_end(&self, sprint: &Sprint, epic: &Epic, ids: &Ids) -> Option<String> {
        match self.store.kind {
            StoreKind::Tickets(..) => epic.key.clone(),
            StoreKind::List(_) if !sprint.epics.iter().any(|it| std::ptr::eq(it, epic)) => None,
            StoreKind::List(_) => {
                let numbers =
                    sprint.stories.iter().filter_map(|story| story.id.parse::<u64>().ok());
                Some(numbers.max().unwrap_or(0).saturating_add(1).to_string())
            }
            StoreKind::Markdown(_) => {
                let number = epic.number?;
                let last = ids.last.get(&number);
                Some(last.map_or(format!("{number}.1"), |last| last.plus(1).to_string()))
            }
        }
    }

    fn story(&self, sprint: &Sprint, index: usize, ids: &Ids) -> Value {
        let story = &sprint.stories[index];
        let file = story.path().map(|path| Location { path: path.to_owned(), span: None });
        let (uri, line) = self.place(file.or_else(|| story.entry.clone()));
        let drift = Drift::of(story, &self.store.project);
        let drift =
            drift.map(|it| format!("{} in the tracker, {} in the story", it.tracker, it.story));
        let is_blocked = sprint.queue(index) == Some(Queue::Blocked);
        let remark = match &story.file {
            _ if story.membership == Membership::Untracked => Some("not in the tracker".to_owned()),
            _ if is_blocked => Some(sprint.obstacle(index)),
            Some(_) if story.status == Some(Status::Backlog) => Some("drafted".to_owned()),
            _ => None,
        };
        let lettered = story.number.filter(|_| matches!(self.store.kind, StoreKind::Markdown(_)));
        let lettered =
            lettered.and_then(|id| id.lettered().find(|new| *new > id && !ids.taken.contains(new)));
        let verified = self.verified(story);
        let failures = verified.iter().flat_map(Verification::failures);
        let is_open = !story.status.is_some_and(Status::is_finished);
        let can = [
            ("start", story.file.is_none() && is_open),
            ("set", story.file.is_some() || self.store.path.is_some()),
            ("verify", can_verify(story)),
            ("fix", verified.as_ref().is_some_and(|it| it.fix.is_some())),
            ("letter", lettered.is_some()),
        ];
        let is_shared = ids.shared.contains(&*story.id);
        json!({
            "id": story.id, "title": story.title, "status": story.word, "uri": uri, "line": line, "drift": drift,
            "name": if is_shared { story.unique_name() } else { &story.id },
            "meaning": if is_blocked { Some(Status::Blocked) } else { story.status }.map(Status::name),
            "remark": remark,
            "failures": Vec::from_iter(failures.map(|check| &check.message)),
            "lettered": lettered.map(|id| id.to_string()),
            "can": Vec::from_iter(can.iter().filter(|(_, holds)| *holds).map(|(step, _)| step)),
        })
    }

    /// Only in review, as in `check`: the view is asked for often, and finished stories are many.
    fn verified(&self, story: &Story) -> Option<Verification> {
        let file = story.file.as_ref().filter(|_| story.status == Some(Status::Review))?;
        verify::claimed_in(&self.call.snapshot, &file.document.path)
    }

    fn deferred(&self) -> Vec<Value> {
        let items = open_items::deferred_work(&self.call.snapshot, self.store).into_iter();
        let uri = |path: &str| self.call.uri(&paths::join(&self.store.project, path));
        items
            .map(|it| json!({ "text": it.summary, "uri": uri(&it.path), "line": it.line - 1 }))
            .collect()
    }

    /// What has no place of its own leads to the tracker.
    fn place(&self, location: Option<Location>) -> (Value, usize) {
        let path = location.as_ref().map(|it| &*it.path).or(self.store.path.as_deref());
        let line = location.as_ref().and_then(|it| {
            Some(self.call.snapshot.source(&it.path).ok()?.lines().line_of(it.span?.start))
        });
        (json!(path.and_then(|it| self.call.uri(it))), line.unwrap_or(0))
    }
}

/// Puts each story that the tracker lacks in its epic, in the order of the ids.
fn add_untracked(sprint: &Sprint, epics: &mut [(&Epic, Vec<usize>)]) {
    for (index, story) in sprint.stories.iter().enumerate() {
        let Some(id) = story.number.filter(|_| story.membership == Membership::Untracked) else {
            continue;
        };
        let around =
            epics.iter_mut().filter(|(epic, _)| epic.number.is_some_and(|it| id.is_within(it)));
        if let Some((_, stories)) = around.max_by_key(|(epic, _)| epic.number) {
            let earlier =
                stories.iter().rposition(|&other| sprint.stories[other].number < Some(id));
            stories.insert(earlier.map_or(0, |place| place + 1), index);
        }
    }
}
