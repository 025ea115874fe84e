//! What is wrong with a turn though each file may be sound, and so shows only beside its start.

mod claims;
mod goals;
mod losses;
mod strays;

use std::sync::Arc;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::{Snapshot, paths};
use crate::sprint::model::{Sprint, Story};
use crate::sprint::report::changes::pair;
use crate::sprint::store::Store;

pub struct Lapse {
    /// The files whose edits can have caused it.
    pub files: Vec<Utf8PathBuf>,
    /// What happened and how to mend it, and then the details.
    pub lines: Vec<String>,
    /// The old and the new words of a goal that moved, of which an agent hears only once.
    pub wordings: Vec<String>,
}

/// A project before and after.
#[derive(Clone, Copy)]
pub struct Interval<'a> {
    pub then: &'a Snapshot,
    pub now: &'a Snapshot,
    pub began: SystemTime,
    /// When the conversation began. A story may be built over many turns.
    pub opened: SystemTime,
    pub project: &'a Utf8Path,
    /// Where the agent works. Paths are given from here.
    pub folder: &'a Utf8Path,
}

/// One sprint before and after.
struct Sprints<'a> {
    old_store: &'a Store,
    new_store: &'a Store,
    old: Arc<Sprint>,
    new: Arc<Sprint>,
}

impl Interval<'_> {
    pub fn lapses(&self) -> Vec<Lapse> {
        let (old, new) = (Store::all(self.then, self.project), Store::all(self.now, self.project));
        let losses: Vec<_> = (old.iter())
            .filter_map(|store| self.sprints(store, counterpart(store, &old, &new)))
            .flat_map(|sprints| losses::find(self, &sprints))
            .collect();
        let mut others = Vec::new();
        for sprints in self.each_sprint(&old, &new) {
            others.extend(claims::find(self, &sprints));
            let is_whole = |goal: &Lapse| losses.iter().all(|loss| loss.files != goal.files);
            others.extend(goals::find(self, &sprints).into_iter().filter(is_whole));
            others.extend(strays::find(self, &sprints));
        }
        let mut all = Vec::<Lapse>::new();
        // Two sprints may share a plan.
        for lapse in losses.into_iter().chain(others) {
            if all.iter().all(|it| it.lines != lapse.lines) {
                all.push(lapse);
            }
        }
        all
    }

    /// The goals that moved, if any of `edited` has one. Most edits need no look at the sprint.
    pub fn moved_goals(&self, edited: &[&Utf8Path]) -> Vec<Lapse> {
        if edited.iter().all(|path| goals::in_file(self, path, path).is_empty()) {
            return Vec::new();
        }
        let (old, new) = (Store::all(self.then, self.project), Store::all(self.now, self.project));
        self.each_sprint(&old, &new).iter().flat_map(|it| goals::find(self, it)).collect()
    }

    /// Each of today's.
    fn each_sprint<'a>(&self, old: &'a [Store], new: &'a [Store]) -> Vec<Sprints<'a>> {
        new.iter().filter_map(|store| self.sprints(counterpart(store, new, old), store)).collect()
    }

    /// `None` if either cannot be read, which is a finding.
    fn sprints<'a>(&self, old_store: &'a Store, new_store: &'a Store) -> Option<Sprints<'a>> {
        let (old, new) = (old_store.sprint(self.then).ok()?, new_store.sprint(self.now).ok()?);
        Some(Sprints { old_store, new_store, old, new })
    }

    fn shown(&self, path: &Utf8Path) -> String {
        paths::relative(path, self.folder)
    }

    /// A line about the file at `path`.
    fn lapse(&self, path: &Utf8Path, text: &str) -> Lapse {
        let lines = vec![format!("- {}: {text}", self.shown(path))];
        Lapse { files: vec![path.to_owned()], lines, wordings: Vec::new() }
    }
}

impl Sprints<'_> {
    fn pairs(&self) -> Vec<(Option<&Story>, Option<&Story>)> {
        pair(&self.old, &self.new)
    }
}

/// Among `others`, the store with the same file, or one that `own` lacks, as after a migration, or
/// else the main one.
fn counterpart<'a>(store: &Store, own: &[Store], others: &'a [Store]) -> &'a Store {
    let same = others.iter().find(|other| other.path == store.path);
    let unmatched = || others.iter().find(|other| own.iter().all(|it| it.path != other.path));
    same.or_else(unmatched).unwrap_or(&others[0])
}

/// Whether the file was written or removed since `time`. A removal touches its folder.
pub fn is_touched(path: &Utf8Path, time: SystemTime) -> bool {
    let written = path.ancestors().find_map(|it| it.metadata().ok()?.modified().ok());
    written.is_some_and(|written| written >= time)
}
