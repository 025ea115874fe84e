//! Verification for the checker, which asks at every keystroke and must not run git each time.

use std::sync::{Arc, OnceLock};

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use super::Verification;
use super::changes::{self, Changes};
use super::files::{Files, Names};
use super::roster::Roster;
use crate::language::Status;
use crate::project::{Cutoff, Document, Query, Snapshot};
use crate::sprint::store::{Store, place_of};

/// The story that `document` is the file of, if it is in review or done. Git is asked again when a
/// status changes or one of these stories is saved.
pub fn claimed_in(snapshot: &Snapshot, document: &Document) -> Option<Verification> {
    let place = place_of(snapshot, &document.path);
    let store = Store::at(snapshot, &place).ok()?;
    let sprint = store.sprint(snapshot).ok()?;
    let index = sprint.stories.iter().position(|story| story.path() == Some(&document.path))?;
    let story = Some(&sprint.stories[index]).filter(|story| story.is_claimed())?;
    let found = match story.status {
        Some(Status::Done) => snapshot.get::<Found<true>>(&place),
        _ => snapshot.get::<Found<false>>(&place),
    };
    let (mut files, ledger) = (Files::new(snapshot, &store.project), store.ledger(snapshot));
    let (found, names) = &*found;
    files.names = Arc::clone(names);
    Some(Verification::of(
        snapshot,
        &sprint.stories[..=index],
        found.get(&index)?.clone(),
        &files,
        ledger.as_ref(),
    ))
}

impl Query for Roster {
    type Value = Option<Arc<Self>>;
    const CUTOFF: Cutoff<Self::Value> = Some(PartialEq::eq);

    fn compute(snapshot: &Snapshot, place: &Utf8Path) -> Self::Value {
        let store = Store::at(snapshot, place).ok()?;
        Some(Arc::new(Self::of(&store, &*store.sprint(snapshot).ok()?)))
    }
}

/// The changes of the claimed stories that are done, or of the others, which are far fewer.
struct Found<const ARE_DONE: bool>;

impl<const ARE_DONE: bool> Query for Found<ARE_DONE> {
    /// The stories share one listing of the repository.
    type Value = Arc<(FxHashMap<usize, Changes>, Arc<OnceLock<Names>>)>;

    fn compute(snapshot: &Snapshot, place: &Utf8Path) -> Self::Value {
        let Some(roster) = snapshot.get::<Roster>(place) else { return Arc::default() };
        let is_wanted = |&index: &usize| {
            let member = &roster.members[index];
            member.is_claimed
                && (member.status == Some(Status::Done)) == ARE_DONE
                && member.path.as_ref().is_some_and(|path| snapshot.saved_source(path).is_ok())
        };
        let wanted: Vec<_> = (0..roster.members.len()).filter(is_wanted).collect();
        let found = changes::find(snapshot, &roster, &wanted);
        Arc::new((wanted.into_iter().zip(found).collect(), Arc::default()))
    }
}
