//! Settles, or only describes, the write that a killed process left.

use std::fs;

use anyhow::{Context, Result, anyhow};
use camino::{Utf8Path, Utf8PathBuf};

use super::aftermath::{self, Aftermath};
use super::bounds::listed;
use super::journal::{FILE_NAME, Journal, Stored};
use super::{files, interrupt, transaction};
use crate::project::paths;

/// The folders at or above `folder` that have a journal.
pub fn homes(folder: &Utf8Path) -> Vec<Utf8PathBuf> {
    let real = files::real_folder(folder);
    let homes = real.ancestors().filter(|it| files::exists(&it.join(FILE_NAME)));
    homes.map(ToOwned::to_owned).collect()
}

/// What to tell the user of each interrupted write at or above `folder`. It changes nothing, and
/// waits for nobody.
pub fn pending(folder: &Utf8Path) -> Vec<String> {
    let describe = |home: &Utf8PathBuf| match read(home) {
        Ok(found) => found.map(|(stored, _)| {
            format!(
                "An interrupted write (\"{}\") may have left {home} half changed. Run `callsheet \
                 check` there to settle it.",
                stored.record.title()
            )
        }),
        Err(error) => Some(format!("{error:#}")),
    };
    let homes = homes(folder);
    homes.iter().filter(|home| !Journal::is_in_use(home)).filter_map(describe).collect()
}

/// Settles the write in `home` and says how, or fails and touches nothing. It needs the lock.
pub fn settle(home: &Utf8Path) -> Result<Option<String>> {
    let _interrupts = interrupt::defer();
    let Some((stored, aftermath)) = read(home)? else {
        _ = fs::remove_file(home.join(FILE_NAME));
        return Ok(None);
    };
    let title = stored.record.title();
    let act = || -> Result<_> {
        let mut journal = Journal::resume(stored)?;
        Ok(match aftermath {
            Aftermath::Undoable(done) => {
                journal.done = journal.done.map(|_| done);
                let kept = transaction::roll_back(journal)?;
                format!("Rolled back an interrupted write (\"{title}\"){kept}.")
            }
            Aftermath::Finishable(done) => {
                journal.note_done(Some(done))?;
                transaction::advance(&mut journal)?;
                transaction::clear(journal, &[]);
                format!("Finished an interrupted write (\"{title}\").")
            }
            Aftermath::Restored(copies) => {
                copies.iter().try_for_each(fs::remove_file)?;
                transaction::clear(journal, &[]);
                // Git leaves the folders that were moved to a new name.
                for copy in &copies {
                    _ = copy.ancestors().skip(1).try_for_each(fs::remove_dir);
                }
                let removed = match &names(home, &copies) {
                    names if names.is_empty() => String::new(),
                    names => format!(" Removed what it had made: {names}."),
                };
                format!(
                    "Dropped an interrupted write (\"{title}\"): its files were restored.{removed}"
                )
            }
            Aftermath::Unclear(_) => unreachable!("`read` refuses it"),
        })
    };
    act().map(Some).with_context(|| cannot_settle(home))
}

/// A journal that may be acted on. `None` if its writer was killed before it had changed anything.
fn read(home: &Utf8Path) -> Result<Option<(Stored, Aftermath)>> {
    let Some(stored) = Stored::read(home).with_context(|| cannot_settle(home))? else {
        return Ok(None);
    };
    let (record, journal) = (&stored.record, home.join(FILE_NAME));
    let way_out = format!("delete {journal} and the `{}` files", record.spare_pattern());
    if stored.is_foreign {
        let paths = record.steps.iter().map(|step| step.path().to_owned());
        let mut paths: Vec<_> = paths.collect();
        paths.sort();
        paths.dedup();
        return Err(anyhow!(
            "An interrupted write (\"{}\") was committed or copied from another checkout, so it is \
             left alone, and nothing else is written. It may have half changed {}. Check them, and \
             then {way_out}.",
            record.title(),
            names(home, &paths)
        ));
    }
    match aftermath::of(record, stored.done) {
        Aftermath::Unclear(paths) => Err(anyhow!(
            "An interrupted write (\"{}\") can be neither undone nor finished, since files have \
             changed or gone, so it is left alone, and nothing else is written. These are not as \
             they were before it: {}. Restore them, with git or from the `-old.tmp` files beside \
             them; or, to keep them as they are, {way_out}.",
            record.title(),
            names(home, &paths)
        )),
        aftermath => Ok(Some((stored, aftermath))),
    }
}

fn names(home: &Utf8Path, files: &[Utf8PathBuf]) -> String {
    let name = |file: &Utf8PathBuf| paths::relative(file, home).replace(char::is_control, " ");
    listed(&files.iter().map(name).collect::<Vec<_>>())
}

fn cannot_settle(home: &Utf8Path) -> String {
    format!("cannot settle the interrupted write in {}, which you may delete", home.join(FILE_NAME))
}
