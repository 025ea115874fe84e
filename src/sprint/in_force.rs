//! Which of a team's documents a workflow will load. The list is closed: what is not on it is not.

use super::facts::outline::Item;
use super::facts::record::Role as PageRole;
use super::facts::tickets::TicketFile;
use super::facts::tracker::Role;
use super::facts::{Artifact, details, ledger};
use super::read::planned::Entry;
use super::read::tickets::{Ticket, Tree};
use super::read::{Catalog, Planned, Sources, StoryFile, Tracked, classify};
use crate::language::{Id, Status, WrittenId};
use crate::links::Folders;
use crate::project::{Document, Homes, Snapshot};

pub fn artifact(snapshot: &Snapshot, document: &Document, kind: Artifact) -> bool {
    let (project, path) = (&document.place.project, &document.path);
    if classify::is_archived(project, path) {
        return false;
    } else if snapshot.get::<Homes>(project).always_loaded.contains(path) {
        return true;
    }
    let catalog = Catalog::of(snapshot, project);
    let tracked = || Tracked::of(snapshot, &Sources::of(snapshot, document));
    match kind {
        Artifact::Prd | Artifact::Architecture | Artifact::Ledger | Artifact::StoryList => true,
        Artifact::Memlog => false,
        Artifact::Tracker => catalog.is_in_force(path),
        Artifact::Proposal => details(document).is_some_and(|it| !it.proposal.is_approved),
        Artifact::Epics => has_open_work(snapshot, &tracked(), document),
        Artifact::Gate => WrittenId::in_name(document.file_name())
            .first()
            .is_some_and(|it| is_open(snapshot, &tracked(), it.id)),
        Artifact::Story => {
            let tracked = tracked();
            let is_followed = tracked
                .sources
                .tracker
                .as_ref()
                .map_or(catalog.trackers.is_empty(), |it| catalog.is_in_force(it));
            let own = details(document).and_then(|it| it.story.status());
            match StoryFile::at(snapshot, path)
                .filter(|file| !tracked.sources.named(file.id).is_empty())
            {
                Some(file) => {
                    let row = tracked.row_of(snapshot, &file);
                    let statuses = [file.status(), row.and_then(|row| row.status)];
                    let is_story = || {
                        tracked
                            .sources
                            .stories(snapshot, file.id)
                            .iter()
                            .any(|it| it.document.path == *path)
                    };
                    is_followed
                        && (row.is_some() || is_story())
                        && !statuses.into_iter().flatten().any(Status::is_finished)
                }
                None => own.is_some_and(|status| !status.is_finished()),
            }
        }
        Artifact::Note => is_loaded_by_name(snapshot, document),
    }
}

fn is_open(snapshot: &Snapshot, tracked: &Tracked, id: Id) -> bool {
    let in_tracker = tracked.row(id, Role::Story).and_then(|row| row.status);
    !in_tracker
        .or_else(|| tracked.sources.story(snapshot, id)?.status())
        .is_some_and(Status::is_finished)
}

/// The one file of all epics is where the next one will be written. Any other is loaded while a
/// story of it is open.
fn has_open_work(snapshot: &Snapshot, tracked: &Tracked, document: &Document) -> bool {
    let planned = Planned::of(snapshot, &tracked.sources);
    let outline = details(document).map_or(&[][..], |it| &it.outline);
    let is_own = |entry: Option<&Entry>| {
        entry.is_some_and(|it| it.is_binding && it.document.path == document.path)
    };
    let is_open = |item: &Item| {
        if item.is_epic {
            is_own(planned.epics.get(&item.id))
                && !planned.stories.keys().any(|id| id.is_within(item.id))
        } else {
            is_own(planned.stories.get(&item.id))
                && !item.is_shelved()
                && is_open(snapshot, tracked, item.id)
        }
    };
    let name = document.file_name().to_lowercase();
    !planned.foreign.contains(&document.path)
        && (name == "epics.md" || name == "index.md" || outline.iter().any(is_open))
}

/// The UX documents, the project's context and the index of the documents.
fn is_loaded_by_name(snapshot: &Snapshot, document: &Document) -> bool {
    const NAMES: [&str; 6] = [
        "project-context",
        "front-end-spec",
        "ux-design-specification",
        "ux-design",
        "DESIGN",
        "EXPERIENCE",
    ];
    let folders = Folders::of(snapshot, &document.place.project);
    let (stem, folder) = (document.path.file_stem().unwrap_or_default(), document.folder());
    NAMES.iter().any(|name| stem == *name || folder.ends_with(name))
        || stem == "index" && folders.bases.iter().any(|base| base == folder)
}

/// Lists and open work are, and what a finished ticket or epic leaves is not.
pub fn ticket_file(snapshot: &Snapshot, document: &Document) -> bool {
    let is_finished = |status: &str| matches!(status, "built" | "done" | "dropped");
    let Some((tree, group)) = Tree::around(snapshot, document) else { return false };
    let is_own = |ticket: &&Ticket| {
        [&ticket.leaf, &ticket.plan].into_iter().flatten().any(|it| it.is_in(document))
    };
    let is_note = document.is(TicketFile::Page)
        && PageRole::of(document.facts.root()).is_none()
        && document.file_name() != ledger::FILE_NAME;
    !is_note
        && !is_finished(tree.groups[group].status())
        && !tree.tickets.iter().find(is_own).is_some_and(|ticket| is_finished(ticket.word()))
}
