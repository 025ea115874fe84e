//! Tells the documents that record the past from those that the team still works by.

use super::facts::tracker::Role;
use super::facts::{Artifact, details};
use super::read::{Catalog, Planned, Product, StoryFile, Tracked, classify};
use crate::language::{Id, Status, WrittenId, mentions};
use crate::project::{Document, Snapshot};

pub fn is_history(snapshot: &Snapshot, document: &Document, kind: Artifact) -> bool {
    let (project, path) = (&document.place.project, &document.path);
    let own = details(document).and_then(|it| it.story.status());
    if own == Some(Status::Closed)
        || classify::is_archived(project, path)
        || has_past_banner(document.text())
    {
        return true;
    }
    let product = Product::of(snapshot, document);
    let tracked = Tracked::of(snapshot, &product);
    let is_finished = |id: Id| {
        let row = tracked.row(id, Role::Story).and_then(|it| it.status);
        row.or_else(|| product.story(snapshot, id)?.status()).is_some_and(Status::is_finished)
    };
    let are_finished = |ids: Vec<Id>| !ids.is_empty() && ids.into_iter().all(is_finished);
    let is_of_a_finished_story =
        || WrittenId::in_name(document.file_name()).iter().any(|it| is_finished(it.id));
    let is_of_a_finished_epic = || {
        let epic = mentions::find(document.file_name()).into_iter().find(|it| it.is_epic);
        epic.is_some_and(|epic| {
            let planned = Planned::of(snapshot, &product);
            let open = planned.stories.values().filter(|it| it.is_binding && !it.item.is_shelved());
            let untracked = open.map(|it| it.item.id).filter(|&it| !tracked.covers(it));
            let ids = tracked.stories().map(|it| it.id).chain(untracked);
            are_finished(ids.filter(|it| it.is_within(epic.id)).collect())
        })
    };
    match kind {
        Artifact::Proposal | Artifact::Memlog => true,
        // A copy of an earlier tracker, left behind when the folders moved.
        Artifact::Tracker => {
            let catalog = Catalog::of(snapshot, project);
            let own = catalog.trackers.iter().position(|it| it.path == *path);
            own.is_some_and(|own| {
                catalog.trackers[..own].iter().any(|it| catalog.trackers[own].is_copy_of(it))
            })
        }
        Artifact::Story => match StoryFile::at(snapshot, path)
            .filter(|it| it.is_sure && !it.may_be_a_companion())
        {
            Some(file) => {
                let row = tracked.row_of(snapshot, &file).and_then(|it| it.status);
                let gate = || snapshot.document(product.gate(file.id)?);
                // Many teams never take the last step from review to done.
                let has_passed = || {
                    row.is_none_or(|it| it == Status::Review)
                        && file.status() == Some(Status::Review)
                        && gate()
                            .is_some_and(|it| it.facts.root().text_at(&["gate"]) == Some("PASS"))
                };
                [file.status(), row].into_iter().flatten().any(Status::is_finished)
                    || has_passed()
                    || (row.is_none() && tracked.has_moved_past(snapshot, file.id))
            }
            None => {
                own == Some(Status::Done)
                    || classify::is_report(project, path)
                    || is_of_a_finished_story()
            }
        },
        Artifact::Gate => is_of_a_finished_story(),
        // A PRD or an architecture that is "complete" is in force.
        Artifact::Prd | Artifact::Architecture => false,
        // The one file of all epics is where the next one will be written.
        Artifact::Epics if path.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("epics")) => {
            false
        }
        Artifact::Epics => {
            let outline = details(document).into_iter().flat_map(|it| &it.outline);
            let stories: Vec<_> =
                outline.filter(|it| !it.is_epic && !it.is_shelved()).map(|it| it.id).collect();
            let is_replaced = Planned::of(snapshot, &product).foreign.contains(path);
            is_replaced
                || if stories.is_empty() { is_of_a_finished_epic() } else { are_finished(stories) }
        }
        Artifact::Note => {
            let name = document.file_name().to_lowercase();
            let is_work = ["spec", "briefing", "handoff", "implementation", "-fix"]
                .iter()
                .any(|it| name.contains(it))
                || classify::is_among_stories(project, path);
            (is_work && own == Some(Status::Done))
                || classify::is_report(project, path)
                || is_of_a_finished_story()
                || is_of_a_finished_epic()
        }
    }
}

/// `> **Historical.** Kept for reference`, or `> This plan is superseded`, above the first section.
fn has_past_banner(text: &str) -> bool {
    const MARKS: [&str; 5] = ["historical", "archived", "superseded", "deprecated", "obsolete"];
    const TOP_LINES: usize = 12;
    let top = text.lines().take(TOP_LINES).take_while(|it| !it.starts_with("## "));
    top.filter_map(|it| it.strip_prefix('>')).any(|line| {
        let line = line.to_lowercase();
        let words: Vec<_> =
            line.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).collect();
        let is_label = |mark: &str| {
            let rest = line.split_once(mark).map_or("", |(_, rest)| rest.trim_start());
            !rest.starts_with(char::is_alphabetic)
                || ["by ", "document"].iter().any(|it| rest.starts_with(it))
        };
        let is_said = |it: &[&str]| matches!(it, ["this", _, "is", mark] if MARKS.contains(mark));
        words.first().is_some_and(|it| MARKS.contains(it) && is_label(it))
            || words.windows(4).any(is_said)
    })
}
