//! The one writer. A plan is applied whole or not at all. See `docs/writing.md`.

mod files;
mod interrupt;
mod journal;
mod lock;
mod outcome;
mod prepare;
pub mod preview;
mod step;
mod transaction;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use self::lock::Lock;
pub use self::outcome::{Outcome, WouldOverwrite};
use self::prepare::Prepared;
pub use self::prepare::{edited, ensure_inside};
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

/// Waits for its turn in `project`, reads the disk again, and writes what `plan` then gives.
/// `plan` runs again if another program changes one of its files meanwhile.
pub fn write<State: AsMut<Snapshot>>(
    state: &mut State,
    project: &Utf8Path,
    mut plan: impl FnMut(&State) -> Result<Outcome>,
) -> Result<Outcome> {
    let mut turn = Turn::at(project);
    let mut outcome = Outcome::default();
    let written = turn.repeat(|turn, lock| {
        state.as_mut().refresh_all();
        outcome = plan(state)?;
        turn.commit(lock, state.as_mut(), &outcome.plan, &outcome.message)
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
pub fn apply(snapshot: &Snapshot, plan: &Plan) -> Result<()> {
    let prepared = Prepared::new(snapshot, plan)?;
    let Some(shared) = shared_folder(&prepared) else { return Ok(()) };
    Turn::at(&shared).repeat(|turn, lock| turn.commit(lock, snapshot, plan, "Changed files"))
}

/// Fails where writing `plan` would, and changes nothing.
pub fn validate(snapshot: &Snapshot, plan: &Plan) -> Result<()> {
    Prepared::new(snapshot, plan).map(drop)
}

/// Finishes or rolls back what killed writers left at or above `folder`, with a sentence for each.
pub fn recover(folder: &Utf8Path) -> Result<Vec<String>> {
    let mut notices = Vec::new();
    for home in journal_homes(folder) {
        let _lock = Lock::take([&*home])?;
        notices.extend(transaction::recover(&home)?);
    }
    Ok(notices)
}

fn journal_homes(folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    let real = files::real_folder(folder);
    let homes = real.ancestors().filter(|it| files::exists(&it.join(journal::FILE_NAME)));
    homes.map(ToOwned::to_owned).collect()
}

/// The innermost existing folder that holds everything to be written.
fn shared_folder(prepared: &Prepared) -> Option<Utf8PathBuf> {
    let folders = prepared.folders();
    let first = folders.first()?;
    let shared = first.ancestors().find(|above| folders.iter().all(|it| it.starts_with(above)));
    Some(files::real_folder(shared.unwrap_or(first)))
}

/// One writer's attempts at one change.
struct Turn {
    /// What to lock: the project, then whatever a plan turned out to reach beyond it.
    folders: Vec<Utf8PathBuf>,
    notices: Vec<String>,
}

impl Turn {
    fn at(project: &Utf8Path) -> Self {
        Self { folders: vec![files::real_folder(project)], notices: Vec::new() }
    }

    fn repeat(&mut self, mut attempt: impl FnMut(&mut Self, &Lock) -> Result<()>) -> Result<()> {
        let mut attempts = 0;
        loop {
            let lock = Lock::take(self.folders.iter().map(|it| &**it))?;
            let homes: Vec<_> = self.folders.iter().flat_map(|it| journal_homes(it)).collect();
            if let Some(above) = homes.iter().find(|home| !lock.covers(home)) {
                self.folders.push(above.clone());
                continue;
            }
            for home in homes {
                self.notices.extend(transaction::recover(&home)?);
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
        let prepared = Prepared::new(snapshot, plan)?;
        let Some(shared) = shared_folder(&prepared) else { return Ok(()) };
        // The journal goes where the next command will look: at the top of the files' project.
        let project = snapshot.project_of(&shared).map(|it| files::real_folder(&it));
        let mut tops = project.iter().chain(&self.folders[..1]);
        let home = tops.find(|top| shared.starts_with(top)).unwrap_or(&shared).clone();
        let reached = prepared.folders().into_iter().chain([&*home]);
        let unready: Vec<_> =
            reached.filter(|it| !lock.covers(it) || !journal_homes(it).is_empty()).collect();
        if let Some(&first) = unready.first() {
            self.folders.extend(unready.iter().map(|&it| it.to_owned()));
            return Err(Changed(first.to_owned()).into());
        }
        transaction::commit(&prepared, message, &[home, shared])
    }
}

#[cfg(test)]
mod tests;
