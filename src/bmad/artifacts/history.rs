//! Tells the documents that record the past from those that the team still works by.

use super::facts::tracker::Role;
use super::facts::{Status, Written, mentions};
use super::{Artifact, Sprint, Tracked, classify, details};
use crate::project::{Document, Snapshot};

pub fn is_history(snapshot: &Snapshot, document: &Document, kind: Artifact) -> bool {
    if kind == Artifact::Tracker {
        return false;
    }
    let own = details(document).and_then(|it| it.story.status());
    if classify::is_archived(&document.place.project, &document.path)
        || own.is_some_and(Status::is_finished)
    {
        return true;
    }
    let sprint = Sprint::of(snapshot, document);
    let tracked = Tracked::of(snapshot, &sprint);
    let is_finished = |id| {
        let row = tracked.row(id, Role::Story).and_then(|it| it.status);
        row.or_else(|| sprint.story(snapshot, id)?.story().status())
            .is_some_and(Status::is_finished)
    };
    let is_epic_finished = |epic| {
        let all = sprint.statuses(snapshot);
        let mut own = all.iter().filter(|(id, _)| id.epic() == epic).peekable();
        own.peek().is_some() && own.all(|(_, it)| it.is_finished())
    };
    let mut epics = mentions::find(document.file_name()).into_iter().filter(|it| it.is_epic);
    match kind {
        Artifact::Story | Artifact::Gate => {
            Written::in_name(document.file_name()).iter().any(|it| is_finished(it.id))
        }
        Artifact::Proposal | Artifact::Memlog => true,
        Artifact::Note if classify::is_report(&document.place.project, &document.path) => true,
        _ => epics.any(|it| is_epic_finished(it.id)),
    }
}
