//! Runs the steps of a journal: all of them, or in the end none.

use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use camino::Utf8PathBuf;

use super::journal::{Journal, Record};
use super::prepare::Prepared;
use super::step::{Spares, Step};
use super::{Changed, aftermath, files, interrupt};

/// The journal goes into the first of `homes` that takes it.
pub fn commit(prepared: &Prepared, message: &str, homes: &[Utf8PathBuf; 2]) -> Result<()> {
    let _interrupts = interrupt::defer();
    let record = Record::new(message, prepared.missing_folders(), &prepared.steps);
    let mut journal = Journal::create(&homes[0], record.clone())
        .or_else(|_| Journal::create(&homes[1], record))
        .with_context(|| format!("cannot write {}", prepared.steps[0].0.path()))?;
    let Err(error) = stage(&mut journal, prepared).and_then(|()| advance(&mut journal)) else {
        clear(journal, &[]);
        return Ok(());
    };
    match roll_back(journal) {
        Ok(kept) if kept.is_empty() => Err(error),
        Ok(kept) => Err(anyhow!("{error:#}. The write was undone{kept}")),
        Err(second) => Err(anyhow!("{error:#}. The next command will try to undo it: {second:#}")),
    }
}

/// All bytes are on disk before any file changes, so a full disk changes nothing.
fn stage(journal: &mut Journal, prepared: &Prepared) -> Result<()> {
    for folder in &journal.record.folders {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {folder}"))?;
    }
    for (index, (step, bytes)) in prepared.steps.iter().enumerate() {
        ensure!(!interrupt::is_pending(), "interrupted");
        let Step::Put { path, old, .. } = step else { continue };
        let model = if old.is_some() { Some(&**path) } else { prepared.model.as_deref() };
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

pub fn advance(journal: &mut Journal) -> Result<()> {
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

/// Removes the spares but for `kept`, the new folders that are empty, and the journal.
pub fn clear(journal: Journal, kept: &[&Utf8PathBuf]) {
    let record = &journal.record;
    let is_folder_move =
        |step: &&Step| step.path() != step.destination() && step.destination().is_dir();
    let folder_moves: Vec<_> = record.steps.iter().filter(is_folder_move).cloned().collect();
    for Spares { new, old } in (0..record.steps.len()).map(|index| record.spares(index)) {
        for spare in [new, old].iter().filter(|spare| !kept.contains(spare)) {
            // A spare travels with any folder that is moved after it was made.
            if fs::remove_file(spare).is_err() {
                let moves = folder_moves.iter().filter(|it| spare.starts_with(it.path()));
                for moved in moves.map(std::slice::from_ref).chain([&folder_moves[..]]) {
                    _ = fs::remove_file(aftermath::destination(moved, spare));
                }
            }
        }
    }
    record.folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    journal.remove();
}

/// Gives a clause for each file that was left alone because someone has just changed it.
pub fn roll_back(mut journal: Journal) -> Result<String> {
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
    clear(journal, &kept.iter().map(|(_, earlier)| earlier).collect::<Vec<_>>());
    Ok(except(&kept))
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
