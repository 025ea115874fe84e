//! Verification for the checker, which asks at every keystroke and must not run git each time.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Verification;
use super::changes::{self, Changes};
use super::files::{Files, Names};
use super::roster::Roster;
use crate::language::Status;
use crate::project::{Cutoff, Query, Snapshot};
use crate::sprint::facts::Artifact;
use crate::sprint::facts::story::Record;
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::model::StoryText;
use crate::sprint::store::{Store, place_of};
use crate::syntax::{Format, markdown};

/// The story whose file is at `path`, if it is in review or done, without what never fails: its
/// title, criteria and goal. Git is asked again when a status or the code changes, or such a story
/// is saved.
pub fn claimed_in(snapshot: &Snapshot, path: &Utf8Path) -> Option<Verification> {
    let place = snapshot.get::<PlaceOf>(path);
    let roster = snapshot.get::<Roster>(&place)?;
    let index = roster.index_of(path).filter(|&index| roster.members[index].is_claimed)?;
    let batch = match roster.members[index].status {
        Some(Status::Done) if snapshot.is_open(path) => Batch::One(index),
        Some(Status::Done) => Batch::Done,
        _ => Batch::InReview,
    };
    let (found, names) = &*snapshot.get_by::<Found, _>(&(place, batch));
    let mut files = Files::new(snapshot, &roster.project);
    files.names = Arc::clone(names);
    let file = StoryText::of(snapshot, snapshot.document(path)?)?;
    Some(Verification::of(
        snapshot,
        &roster,
        index,
        Some(&file),
        found.get(&index)?.clone(),
        &files,
    ))
}

struct PlaceOf;

impl Query for PlaceOf {
    type Value = Utf8PathBuf;

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> Utf8PathBuf {
        place_of(snapshot, path)
    }
}

impl Query for Roster {
    type Value = Option<Arc<Self>>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, place: &Utf8Path) -> Self::Value {
        snapshot.typed_through::<Gist, _>(|| {
            let store = Store::at(snapshot, place).ok()?;
            Some(Arc::new(Self::of(snapshot, &store, &*store.sprint(snapshot).ok()?)))
        })
    }
}

/// A digest of all in a file that can change a roster. A story's prose is not in it.
struct Gist;

impl Query for Gist {
    type Value = u64;
    const CUTOFF: Cutoff<u64> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, path: &Utf8Path) -> u64 {
        let place = snapshot.place(path);
        let artifact = place.as_ref().and_then(|it| it.of_kind::<Artifact>());
        let is_ticket = place.is_some_and(|it| it.of_kind::<TicketFile>().is_some());
        if artifact.is_none() && !is_ticket && Format::of(path.as_str()) == Some(Format::Markdown) {
            return 0;
        }
        let of_story = || {
            let document = snapshot.document(path).filter(|it| it.is(Artifact::Story))?;
            let (text, record) = (document.text(), Record::of(&document)?);
            let spans = (markdown::front_matter(text).map(|it| it.span).into_iter())
                .chain(document.headings().iter().take(2).map(|it| it.span))
                .chain(record.title.iter().flat_map(|it| [it.span, it.title]))
                .chain(record.statuses.iter().map(|it| it.span));
            let words: Vec<_> = spans.map(|span| &text[span]).collect();
            let statuses: Vec<_> =
                record.statuses.iter().map(|it| it.status.map(Status::name)).collect();
            let criteria = (record.has_criteria, record.criteria.is_empty());
            let tasks = (record.has_ticked_tasks, record.open_tasks.is_empty());
            Some(FxBuildHasher.hash_one((words, statuses, criteria, tasks)))
        };
        let whole =
            || Some(xxhash_rust::xxh3::xxh3_64(snapshot.source(path).ok()?.text.as_bytes()));
        of_story().or_else(whole).unwrap_or_default()
    }
}

/// The claimed stories for which git is asked together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Batch {
    InReview,
    Done,
    /// To open one finished story must not cost the history of them all.
    One(usize),
}

struct Found;

impl Query<(Utf8PathBuf, Batch)> for Found {
    /// The stories share one listing of the repository.
    type Value = Arc<(FxHashMap<usize, Changes>, Arc<OnceLock<Names>>)>;

    fn compute(snapshot: &Snapshot, (place, batch): &(Utf8PathBuf, Batch)) -> Self::Value {
        let Some(roster) = snapshot.get::<Roster>(place) else { return Arc::default() };
        snapshot.read_source_code();
        let is_wanted = |&index: &usize| {
            let member = &roster.members[index];
            let is_in_batch = match batch {
                Batch::InReview => member.status != Some(Status::Done),
                Batch::Done => member.status == Some(Status::Done),
                Batch::One(only) => index == *only,
            };
            member.is_claimed
                && is_in_batch
                && member.path.as_ref().is_some_and(|path| snapshot.saved_source(path).is_ok())
        };
        let wanted: Vec<_> = (0..roster.members.len()).filter(is_wanted).collect();
        let found = changes::find(snapshot, &roster, &wanted).into_iter();
        let found = found.map(|changes| Changes { first_text: None, ..changes });
        Arc::new((wanted.into_iter().zip(found).collect(), Arc::default()))
    }
}
