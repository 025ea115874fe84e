//! Fills the model from a `stories.yaml`, whose stories keep their statuses in build specs.

use std::sync::Arc;

use camino::Utf8Path;
use rustc_hash::FxHashSet;

use super::story_list::{self, Listed, items};
use super::unread::Unread;
use super::{Catalog, Sources};
use crate::language::Status;
use crate::project::{Location, Query, Snapshot};
use crate::sprint::model::{Epic, Membership, Sprint, Story, StoryText};

struct FromList;

impl Query for FromList {
    type Value = Arc<Sprint>;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Arc<Sprint> {
        let Some(list) = snapshot.document(path) else { return Arc::default() };
        let project = list.place.project.clone();
        let catalog = Catalog::of(snapshot, &project);
        let story = |item: Listed| {
            let spec =
                item.specs.iter().find_map(|it| StoryText::of(snapshot, snapshot.document(it)?));
            let contradiction = spec.as_ref().and_then(|it| it.contradiction(it.status()?));
            Story {
                id: item.id.to_owned(),
                title: item.node.text_at(&["title"]).unwrap_or_default().to_owned(),
                epic: Some(0),
                entry: Some(Location {
                    path: path.to_owned(),
                    span: Some(story_list::lines_of(list.text(), item.node)),
                }),
                contradiction,
                ..spec.map_or_else(
                    || Story::default().with_status(Some(Status::Backlog), ""),
                    Story::of_file,
                )
            }
        };
        let mut stories: Vec<_> = items(&catalog, &list).into_iter().map(story).collect();
        // With no other sprint to take them, the specs that no list names stand beside each.
        if catalog.trackers.is_empty() {
            let unlisted = Sources::all(snapshot, &project)[0].unnumbered.clone();
            let files =
                unlisted.iter().filter_map(|it| StoryText::of(snapshot, snapshot.document(it)?));
            stories.extend(
                files.map(|it| Story { membership: Membership::Beside, ..Story::of_file(it) }),
            );
        }
        let contract = snapshot.document(&path.with_file_name("SPEC.md"));
        let folder = list.folder().file_name().unwrap_or_default();
        let title = contract.as_ref().map_or(folder, |it| &it.facts.summary).to_owned();
        let entry = contract.map(|it| Location { path: it.path.clone(), span: None });
        let epics = vec![Epic { title: title.clone(), entry, ..Epic::default() }];
        Sprint { project, name: Some(title), epics, stories, ..Sprint::default() }.finish()
    }
}

pub fn sprint(snapshot: &Snapshot, path: &Utf8Path) -> Arc<Sprint> {
    snapshot.get::<FromList>(path)
}

/// The items that have no id or another's, and the story files that the list does not know.
pub fn unread(snapshot: &Snapshot, path: &Utf8Path) -> Vec<Unread> {
    let Some(list) = snapshot.document(path) else { return Vec::new() };
    let (mut unread, mut seen) = (Vec::new(), FxHashSet::default());
    for node in list.facts.root().items() {
        let problem = match node.text_at(&["id"]) {
            None => "this item has no `id`".to_owned(),
            Some(id) if !seen.insert(id) => {
                format!("an earlier item is story {id} too; give one another id")
            }
            Some(_) => continue,
        };
        unread.push(Unread::at(&list, node.span, problem));
    }
    if let [untracked] = &Sources::all(snapshot, &list.place.project)[..] {
        unread.extend(super::unread::outside(snapshot, untracked));
    }
    unread
}
