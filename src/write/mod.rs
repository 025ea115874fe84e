//! The one writer. A plan is applied whole or not at all. See `docs/writing.md`.

mod aftermath;
mod bounds;
mod files;
mod interrupt;
mod journal;
mod leftover;
mod lock;
mod outcome;
mod prepare;
pub mod preview;
mod recovery;
mod step;
mod transaction;
mod trial;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

pub use self::bounds::{Bounds, ensure_inside};
pub use self::journal::FILE_NAME as JOURNAL;
pub use self::leftover::Leftover;
use self::lock::Lock;
pub use self::outcome::{Outcome, WouldOverwrite};
use self::prepare::Prepared;
pub use self::prepare::ensure_editable;
pub use self::recovery::pending;
pub use self::trial::{Trial, drop_idle};
use crate::project::{Plan, Snapshot};

/// How often a plan is made before a file that keeps changing is given up on.
const ATTEMPTS: usize = 8;

/// Another program changed this file after the plan was made.
#[derive(Debug)]
struct Changed(Utf8PathBuf);

impl std::fmt::Display for Changed {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{} has changed since it was read; try again", self.0)
    }
}

impl std::error::Error for Changed {}

/// Waits for its turn in the project, reads the disk again, and writes what `plan` then gives.
/// `plan` runs again if another program changes one of its files meanwhile.
pub fn write(
    snapshot: &Snapshot,
    bounds: &Bounds,
    mut plan: impl FnMut(&Snapshot) -> Result<Outcome>,
) -> Result<Outcome> {
    let mut turn = Turn::at(bounds);
    let mut outcome = Outcome::default();
    let written = turn.repeat(|turn, lock| {
        let snapshot = snapshot.with_unsaved();
        outcome = plan(&snapshot)?;
        turn.commit(lock, &snapshot, &outcome.plan, &outcome.message)
    });
    match written {
        Ok(()) => {
            turn.notices.push(outcome.message);
            Ok(Outcome { message: turn.notices.join("\n"), ..outcome })
        }
        Err(error) if turn.notices.is_empty() => Err(error),
        Err(error) => Err(error.context(turn.notices.join(" ") + " Then")),
    }
}

/// Writes a plan that cannot be made again, and so fails if one of its files has changed.
#[cfg(test)]
pub fn apply(snapshot: &Snapshot, project: &Utf8Path, plan: &Plan) -> Result<()> {
    Turn::at(&Bounds::new(project))
        .repeat(|turn, lock| turn.commit(lock, snapshot, plan, "Changed"))
}

/// Settles what killed writers left at or above `folder`. A sentence for each says how, or why not.
pub fn recover(folder: &Utf8Path) -> Vec<String> {
    let settle = |home: &Utf8PathBuf| {
        let settled = Lock::take([&**home]).and_then(|_lock| recovery::settle(home));
        settled.unwrap_or_else(|error| Some(format!("{error:#}")))
    };
    recovery::homes(folder).iter().filter_map(settle).collect()
}

/// The innermost existing folder that holds everything to be written.
fn shared_folder(prepared: &Prepared) -> Option<Utf8PathBuf> {
    let folders = prepared.folders();
    let first = folders.first()?;
    let shared = first.ancestors().find(|above| folders.iter().all(|it| it.starts_with(above)));
    Some(files::real_folder(shared.unwrap_or(first)))
}

/// One writer's attempts at one change.
struct Turn<'a> {
    bounds: &'a Bounds,
    /// What to lock: the project, then whatever a plan turned out to reach beyond it.
    folders: Vec<Utf8PathBuf>,
    notices: Vec<String>,
}

impl<'a> Turn<'a> {
    fn at(bounds: &'a Bounds) -> Self {
        Self { bounds, folders: vec![files::real_folder(&bounds.project)], notices: Vec::new() }
    }

    fn repeat(&mut self, mut attempt: impl FnMut(&mut Self, &Lock) -> Result<()>) -> Result<()> {
        let mut attempts = 0;
        loop {
            let lock = Lock::take(self.folders.iter().map(|it| &**it))?;
            let homes: Vec<_> = self.folders.iter().flat_map(|it| recovery::homes(it)).collect();
            if let Some(above) = homes.iter().find(|home| !lock.covers(home)) {
                self.folders.push(above.clone());
                continue;
            }
            for home in homes {
                self.notices.extend(recovery::settle(&home)?);
            }
            attempts += 1;
            match attempt(self, &lock) {
                Err(error) if error.is::<Changed>() && attempts < ATTEMPTS => {}
                outcome => return outcome,
            }
        }
    }

    fn commit(
        &mut self,
        lock: &Lock,
        snapshot: &Snapshot,
        plan: &Plan,
        message: &str,
    ) -> Result<()> {
        let prepared = Prepared::new(snapshot, self.bounds, plan)?;
        let Some(shared) = shared_folder(&prepared) else { return Ok(()) };
        // The journal goes where the next command will look: at the top of the files' project.
        let project = snapshot.project_of(&shared).map(|it| files::real_folder(&it));
        let mut tops = project.iter().chain(&self.folders[..1]);
        let home = tops.find(|top| shared.starts_with(top)).unwrap_or(&shared).clone();
        let reached = prepared.folders().into_iter().chain([&*home]);
        let unready: Vec<_> =
            reached.filter(|it| !lock.covers(it) || !recovery::homes(it).is_empty()).collect();
        if let Some(&first) = unready.first() {
            self.folders.extend(unready.iter().map(|&it| it.to_owned()));
            return Err(Changed(first.to_owned()).into());
        }
        transaction::commit(&prepared, message, &[home, shared])
    }
}

#[cfg(test)]
mod tests;
