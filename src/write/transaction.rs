//! Runs the steps of a journal: all of them, or in the end none.

use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::journal::{FILE_NAME, Journal, Record};
use super::prepare::Prepared;
use super::step::{Spares, Step};
use super::{Changed, files, interrupt};
use crate::project::Move;

/// The journal goes into the first of `homes` that takes it.
pub fn commit(prepared: &Prepared, message: &str, homes: &[Utf8PathBuf; 2]) -> Result<()> {
    let _interrupts = interrupt::defer();
    let steps = prepared.steps.iter().map(|(step, _)| step.clone()).collect();
    let record = Record::new(message, prepared.missing_folders(), steps);
    let mut journal = Journal::create(&homes[0], record.clone())
        .or_else(|_| Journal::create(&homes[1], record))
        .with_context(|| format!("cannot write {}", prepared.steps[0].0.path()))?;
    let Err(error) = stage(&mut journal, prepared).and_then(|()| advance(&mut journal)) else {
        finish(journal);
        return Ok(());
    };
    match roll_back(journal) {
        Ok(kept) if kept.is_empty() => Err(error),
        Ok(kept) => Err(anyhow!("{error:#}. The write was undone{}", except(&kept))),
        Err(second) => Err(anyhow!("{error:#}. The next command will try to undo it: {second:#}")),
    }
}

/// Settles the write that a killed process left in `home`, and says how.
pub fn recover(home: &Utf8Path) -> Result<Option<String>> {
    let _interrupts = interrupt::defer();
    let settle = || -> Result<_> {
        let Some(mut journal) = Journal::open(home)? else { return Ok(None) };
        let (record, count) = (journal.record.clone(), journal.record.steps.len());
        // The kill may have come between a step and its mark.
        while let Some(next) = journal.done.filter(|&next| next < count)
            && record.steps[next].is_done(&record.spares(next))
        {
            journal.note_done(Some(next + 1))?;
        }
        // Where someone has built on a changed file, going on keeps their work.
        let is_built_on = journal.done.is_some_and(|done| {
            let (before, rest) = record.steps.split_at(done);
            let is_edited = |it: &Step| files::exists(it.path()) && !it.can_undo();
            before.iter().any(is_edited) && rest.iter().all(Step::can_run)
        });
        let message =
            record.message.lines().next().unwrap_or_default().replace(char::is_control, " ");
        if journal.done == Some(count) || (is_built_on && advance(&mut journal).is_ok()) {
            finish(journal);
            return Ok(Some(format!("Finished an interrupted write (\"{message}\").")));
        }
        let kept = except(&roll_back(journal)?);
        Ok(Some(format!("Rolled back an interrupted write (\"{message}\"){kept}.")))
    };
    settle().with_context(|| {
        format!(
            "cannot settle the interrupted write in {}, which you may delete",
            home.join(FILE_NAME)
        )
    })
}

/// All bytes are on disk before any file changes, so a full disk changes nothing.
fn stage(journal: &mut Journal, prepared: &Prepared) -> Result<()> {
    for folder in &journal.record.folders {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {folder}"))?;
    }
    for (index, (step, bytes)) in prepared.steps.iter().enumerate() {
        ensure!(!interrupt::is_pending(), "interrupted");
        let Step::Put { path, old, .. } = step else { continue };
        let replaced = path.metadata().ok();
        let model = replaced.as_ref().or(prepared.model.as_ref());
        files::create(&journal.record.spares(index).new, bytes, model)
            // Otherwise a power cut could leave an empty file in place of the old one.
            .and_then(|file| if old.is_some() { file.sync_data() } else { Ok(()) })
            .with_context(|| format!("cannot write {path}"))?;
    }
    // That was the slow part. A change that came during it is found with nothing to undo.
    let mut replacing =
        journal.record.steps.iter().filter(|it| matches!(it, Step::Put { old: Some(_), .. }));
    if let Some(step) = replacing.find(|it| !it.can_run()) {
        return Err(Changed(step.path().to_owned()).into());
    }
    journal.note_done(Some(0)).context("cannot write the journal")
}

fn advance(journal: &mut Journal) -> Result<()> {
    for index in journal.done.unwrap_or_default()..journal.record.steps.len() {
        ensure!(!interrupt::is_pending(), "interrupted");
        let (step, spares) = (journal.record.steps[index].clone(), journal.record.spares(index));
        step.run(&spares)?;
        if step.was_overtaken(&spares) {
            journal.done = Some(index + 1);
            return Err(Changed(step.path().to_owned()).into());
        }
        journal.note_done(Some(index + 1)).context("cannot write the journal")?;
    }
    Ok(())
}

fn finish(journal: Journal) {
    let mut later_moves = Vec::new();
    for (index, step) in journal.record.steps.iter().enumerate().rev() {
        if let Step::Move { path, to } = step {
            later_moves.push(Move { from: path.clone(), to: to.clone() });
        } else {
            // A spare has travelled with any folder that was moved after it was made.
            _ = fs::remove_file(Move::apply(&later_moves, &journal.record.spares(index).old));
        }
    }
    journal.remove();
}

/// Gives each file that was left alone because someone has changed it, with its earlier text.
fn roll_back(mut journal: Journal) -> Result<Vec<(Utf8PathBuf, Utf8PathBuf)>> {
    let (record, mut kept) = (journal.record.clone(), Vec::new());
    for index in (0..journal.done.unwrap_or_default()).rev() {
        let (step, spares) = (&record.steps[index], record.spares(index));
        // The mark goes first: recovery notices a step that is done but unmarked, not the reverse.
        _ = journal.note_done(Some(index));
        if step.is_done(&spares) && files::exists(step.destination()) && !step.can_undo() {
            kept.push((step.destination().to_owned(), spares.old));
        } else if step.is_done(&spares) && (files::exists(&spares.old) || step.can_undo()) {
            step.undo(&spares).with_context(|| format!("cannot restore {}", step.path()))?;
        }
    }
    _ = journal.note_done(None);
    for Spares { new, old } in (0..record.steps.len()).map(|index| record.spares(index)) {
        _ = fs::remove_file(new);
        if !kept.iter().any(|(_, earlier)| *earlier == old) {
            _ = fs::remove_file(old);
        }
    }
    record.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    journal.remove();
    Ok(kept)
}

fn except(kept: &[(Utf8PathBuf, Utf8PathBuf)]) -> String {
    let describe = |(path, earlier): &(Utf8PathBuf, Utf8PathBuf)| {
        let mut text = format!(", but not in {path}, which has changed since");
        if earlier.exists() {
            let name = earlier.file_name().unwrap_or_default();
            text += &format!(" (its earlier text is beside it, in {name})");
        }
        text
    };
    kept.iter().map(describe).collect()
}
