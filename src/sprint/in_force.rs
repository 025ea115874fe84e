//! Which of a team's documents a workflow will load. The list is closed: what is not on it is not.

use camino::Utf8Path;

use super::facts::outline::Item;
use super::facts::record::Role as PageRole;
use super::facts::story::Record;
use super::facts::tickets::TicketFile;
use super::facts::tracker::Role;
use super::facts::{Artifact, details, ledger, opening};
use super::read::planned::Entry;
use super::read::tickets::{self, Ticket, Tree};
use super::read::{Catalog, Planned, Sources, StoryFile, Tracked, classify};
use crate::language::{Id, Status, WrittenId};
use crate::links::Folders;
use crate::project::{Document, Homes, Snapshot, Standing};

pub fn artifact(
    snapshot: &Snapshot,
    project: &Utf8Path,
    path: &Utf8Path,
    kind: Artifact,
) -> Standing {
    let is_archived = classify::is_archived(project, path);
    let is_loaded = match kind {
        _ if is_archived && kind != Artifact::Story => false,
        _ if snapshot.get::<Homes>(project).always_loaded.iter().any(|it| it == path) => true,
        Artifact::Prd | Artifact::Architecture | Artifact::Ledger | Artifact::StoryList => true,
        Artifact::Memlog => false,
        Artifact::Tracker => Catalog::of(snapshot, project).is_in_force(path),
        Artifact::Note => is_loaded_by_name(snapshot, project, path),
        // A file that cannot be read may be any open story's.
        Artifact::Proposal | Artifact::Epics | Artifact::Gate | Artifact::Story => {
            let Some(document) = snapshot.document(path) else { return Standing::InForce };
            let tracked = || Tracked::of(snapshot, &Sources::of(snapshot, &document));
            match kind {
                Artifact::Story => return story(snapshot, &tracked(), &document, is_archived),
                Artifact::Epics => return epics(snapshot, &tracked(), &document),
                Artifact::Gate => WrittenId::in_name(document.file_name())
                    .first()
                    .is_some_and(|it| is_open(snapshot, &tracked(), it.id)),
                _ => details(&document).is_some_and(|it| !it.proposal.is_approved),
            }
        }
    };
    if is_loaded { Standing::InForce } else { Standing::Unused }
}

fn story(
    snapshot: &Snapshot,
    tracked: &Tracked,
    document: &Document,
    is_archived: bool,
) -> Standing {
    let catalog = Catalog::of(snapshot, &document.place.project);
    let tracker = tracked.sources.tracker.as_ref();
    let is_followed = tracker.map_or(catalog.trackers.is_empty(), |it| catalog.is_in_force(it));
    let file = StoryFile::at(snapshot, &document.path);
    let Some(file) = file.filter(|file| !tracked.sources.named(file.id).is_empty()) else {
        return match Record::among(&opening::of(document)).and_then(Record::status) {
            Some(status) if !is_archived && !status.is_finished() => Standing::InForce,
            _ => Standing::Unused,
        };
    };
    let row = tracked.row_of(snapshot, &file);
    let is_own = |other: &StoryFile| other.document.path == document.path;
    let is_story = row.is_some() || tracked.sources.stories(snapshot, file.id).iter().any(is_own);
    let in_tracker = row.and_then(|row| row.status);
    // A build hands its spec in as done, while the tracker waits for the review.
    let own = file.status().filter(|_| !(file.is_spec() && in_tracker == Some(Status::Review)));
    if !is_followed || !is_story || is_archived && in_tracker.is_none_or(Status::is_finished) {
        Standing::Unused
    } else if is_archived || [own, in_tracker].into_iter().flatten().any(Status::is_finished) {
        Standing::Finished
    } else {
        Standing::InForce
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
fn epics(snapshot: &Snapshot, tracked: &Tracked, document: &Document) -> Standing {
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
    let is_shared_shard = name == "index.md"
        || outline.is_empty() && snapshot.is_file(&document.folder().join("index.md"));
    if planned.foreign.contains(&document.path) {
        Standing::Unused
    } else if name == "epics.md" || is_shared_shard || outline.iter().any(is_open) {
        Standing::InForce
    } else {
        Standing::Finished
    }
}

/// The UX documents, the project's context and the index of the documents.
fn is_loaded_by_name(snapshot: &Snapshot, project: &Utf8Path, path: &Utf8Path) -> bool {
    const NAMES: [&str; 6] = [
        "project-context",
        "front-end-spec",
        "ux-design-specification",
        "ux-design",
        "DESIGN",
        "EXPERIENCE",
    ];
    let folders = Folders::of(snapshot, project);
    let (stem, folder) = (path.file_stem().unwrap_or_default(), path.parent().unwrap_or(path));
    NAMES.iter().any(|name| stem == *name || folder.ends_with(name))
        || stem == "index" && folders.bases.iter().any(|base| base == folder)
}

/// Lists and open work are, and what a finished ticket or epic leaves is not. A ticket that is
/// `built` is in review.
pub fn ticket_file(snapshot: &Snapshot, document: &Document) -> bool {
    let Some((tree, group)) = Tree::around(snapshot, document) else { return false };
    let is_own = |ticket: &&Ticket| {
        [&ticket.leaf, &ticket.plan].into_iter().flatten().any(|it| it.is_in(document))
    };
    let is_note = document.is(TicketFile::Page)
        && PageRole::of(document.facts.root()).is_none()
        && document.file_name() != ledger::FILE_NAME;
    let ticket = tree.tickets.iter().find(is_own);
    let word =
        ticket.map_or_else(|| document.facts.root().text_at(&["status"]), |it| Some(it.word()));
    let is_over = |word| tickets::meaning(word).is_finished();
    !is_note && !is_over(tree.groups[group].status()) && !word.is_some_and(is_over)
}
