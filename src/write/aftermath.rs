//! What each file of an interrupted write now is. It only reads.
//!
//! A user may have restored, cleaned or edited files, or switched the branch, since the kill. So
//! the journal's marks say how far the write came, and only the files' bytes say what is left of it.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Bound;

use camino::{Utf8Path, Utf8PathBuf};

use super::files::{self, Digest};
use super::journal::Record;
use super::step::Step;
use crate::project::paths;

pub enum Aftermath {
    /// This many steps are done, and nobody has touched their files.
    Undoable(usize),
    /// This many steps are done and someone has built on them, or all are. The rest can run.
    Finishable(usize),
    /// The files are as before the write, but for these copies that it made under new names.
    Restored(Vec<Utf8PathBuf>),
    /// These files are not as before the write, and it can be neither undone nor finished.
    Unclear(Vec<Utf8PathBuf>),
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Absent,
    /// A folder, or a file that is only moved.
    Unread,
    Bytes(Digest),
}

type State = BTreeMap<Utf8PathBuf, Content>;

/// `marked` is the number of steps that the journal marks as done.
pub fn of(record: &Record, marked: Option<usize>) -> Aftermath {
    let Some(marked) = marked else { return Aftermath::Undoable(0) };
    // The kill may have come between a step and its mark.
    let next = record.steps.get(marked);
    let done = marked + usize::from(next.is_some_and(|it| !it.is_waiting(&record.spares(marked))));
    let (steps, rest) = record.steps.split_at(done);

    let differing = |state: &State| -> Vec<_> {
        let entries = state.iter().filter(|(path, content)| !holds(path, **content));
        entries.map(|(path, content)| (path.clone(), *content)).collect()
    };
    if differing(&after(&record.steps)).is_empty() {
        return Aftermath::Finishable(record.steps.len());
    }
    let touched = differing(&after(steps));
    if touched.is_empty() && (0..done).all(|index| has_old_bytes(record, index, done)) {
        return Aftermath::Undoable(done);
    }
    let is_built_on = |(path, content): &(Utf8PathBuf, Content)| {
        let Content::Bytes(digest) = content else { return false };
        let lines = fs::read(path).map(|bytes| files::line_digests(&bytes)).unwrap_or_default();
        record.added.get(digest).is_some_and(|added| added.iter().all(|it| lines.contains(it)))
    };
    if (!touched.is_empty() && touched.iter().all(is_built_on)) && can_go_on(record, done, rest) {
        return Aftermath::Finishable(done);
    }

    let earlier = before(steps);
    let (mut copies, mut unclear) = (Vec::new(), Vec::new());
    for (path, content) in differing(&earlier) {
        let present = files_at(&path).into_iter().filter(|file| !record.is_spare(file));
        let present: Vec<_> = present.collect();
        if content == Content::Absent && present.iter().all(|file| is_copy(steps, file)) {
            copies.extend(present);
        } else {
            unclear.push(path);
        }
    }
    if unclear.is_empty() {
        return Aftermath::Restored(copies);
    }
    unclear.extend(copies);
    Aftermath::Unclear(unclear)
}

fn holds(path: &Utf8Path, content: Content) -> bool {
    match content {
        Content::Absent => !files::is_listed(path),
        Content::Unread => files::exists(path),
        Content::Bytes(digest) => files::digest_at(path) == Some(digest),
    }
}

/// What the paths of `steps` held before them.
fn before(steps: &[Step]) -> State {
    let mut state = State::new();
    for (index, step) in steps.iter().enumerate() {
        let mut note = |path, content| {
            state.entry(origin(&steps[..index], path)).or_insert(content);
        };
        match step {
            Step::Put { path, old, .. } => note(path, old.map_or(Content::Absent, Content::Bytes)),
            Step::Delete { path, old } => note(path, old.map_or(Content::Unread, Content::Bytes)),
            Step::Move { path, to } => {
                note(path, Content::Unread);
                note(to, Content::Absent);
            }
        }
    }
    state
}

/// What they hold after them.
fn after(steps: &[Step]) -> State {
    let mut state = before(steps);
    for step in steps {
        match step {
            Step::Put { path, new, .. } => _ = state.insert(path.clone(), Content::Bytes(*new)),
            Step::Delete { path, .. } => _ = state.insert(path.clone(), Content::Absent),
            Step::Move { path, to } => {
                let below =
                    state.range_mut::<Utf8Path, _>((Bound::Included(&**path), Bound::Unbounded));
                let moved = below.map_while(|(old, content)| {
                    Some((rebased(old, path, to)?, std::mem::replace(content, Content::Absent)))
                });
                let moved: Vec<_> = moved.collect();
                state.extend(moved);
            }
        }
    }
    state
}

fn rebased(path: &Utf8Path, from: &Utf8Path, to: &Utf8Path) -> Option<Utf8PathBuf> {
    Some(paths::join(to, paths::below(path, from)?))
}

/// Where the file at `path` was before `steps`.
fn origin(steps: &[Step], path: &Utf8Path) -> Utf8PathBuf {
    let moves = steps.iter().rev().filter(|step| matches!(step, Step::Move { .. }));
    moves.fold(path.to_owned(), |path, step| {
        rebased(&path, step.destination(), step.path()).unwrap_or(path)
    })
}

/// Where the file at `path` is after `steps`.
pub fn destination(steps: &[Step], path: &Utf8Path) -> Utf8PathBuf {
    let moves = steps.iter().filter(|step| matches!(step, Step::Move { .. }));
    moves.fold(path.to_owned(), |path, step| {
        rebased(&path, step.path(), step.destination()).unwrap_or(path)
    })
}

/// Whether the step at `index` still has what it needs to be undone.
fn has_old_bytes(record: &Record, index: usize, done: usize) -> bool {
    let spare = || destination(&record.steps[index + 1..done], &record.spares(index).old);
    match record.steps[index] {
        Step::Put { old: None, .. } | Step::Move { .. } => true,
        Step::Put { old, .. } | Step::Delete { old, .. } => {
            holds(&spare(), old.map_or(Content::Unread, Content::Bytes))
        }
    }
}

fn can_go_on(record: &Record, done: usize, rest: &[Step]) -> bool {
    let has_new_bytes = |(index, step): (usize, &Step)| match step {
        Step::Put { new, .. } => holds(&record.spares(done + index).new, Content::Bytes(*new)),
        _ => true,
    };
    rest.iter().enumerate().all(has_new_bytes)
        && before(rest).iter().all(|(path, content)| holds(path, *content))
}

/// Whether deleting `file` loses nothing: `steps` wrote these bytes, or its origin has them too.
fn is_copy(steps: &[Step], file: &Utf8Path) -> bool {
    let (digest, origin) = (files::digest_at(file), origin(steps, file));
    let wrote = |step: &Step| match step {
        Step::Put { path, new, .. } => Some(*new) == digest && (path == file || *path == origin),
        _ => false,
    };
    steps.iter().any(wrote)
        || (digest.is_some()
            && !files::is_same_file(file, &origin)
            && origin != file
            && files::digest_at(&origin) == digest)
}

/// The file at `path`, or all below the folder there. Links are not followed.
fn files_at(path: &Utf8Path) -> Vec<Utf8PathBuf> {
    let entries = path.read_dir_utf8().ok().filter(|_| !path.is_symlink());
    match entries {
        Some(entries) => entries.flatten().flat_map(|entry| files_at(entry.path())).collect(),
        None => vec![path.to_owned()],
    }
}
