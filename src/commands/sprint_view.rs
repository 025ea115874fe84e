//! What an editor's tree of the sprints shows.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Call, Command};
use crate::project::Location;
use crate::sprint::model::{Sprint, Story};
use crate::sprint::report::Drift;
use crate::sprint::store::{self, Store};
use crate::sprint::{self};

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
        }))
    }

    fn epics(&self, sprint: &Sprint) -> Vec<Value> {
        let described = self.store.epics(sprint).into_iter().map(|(epic, stories)| {
            let (uri, line) = self.place(epic.entry.clone());
            let stories: Vec<_> = stories.into_iter().map(|index| self.story(&sprint.stories[index])).collect();
            json!({
                "id": epic.id, "title": epic.title, "status": epic.word, "done": epic.done, "total": epic.total,
                "uri": uri, "line": line, "stories": stories,
            })
        });
        described.collect()
    }

    fn story(&self, story: &Story) -> Value {
        let file = story.path().map(|path| Location { path: path.to_owned(), span: None });
        let (uri, line) = self.place(file.or_else(|| story.entry.clone()));
        let drift = Drift::of(story, &self.store.project);
        let drift =
            drift.map(|it| format!("{} in the tracker, {} in the story", it.tracker, it.story));
        json!({ "id": story.id, "title": story.title, "status": story.word, "uri": uri, "line": line, "drift": drift })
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
