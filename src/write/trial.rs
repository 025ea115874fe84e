//! A plan laid over the snapshot, to see what it would make of the project.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::leftover::Leftover;
use super::prepare::edited;
use crate::project::{Edit, Move, Plan, Snapshot};
use crate::syntax::{Format, Span};

pub struct Trial<'a> {
    pub before: &'a Snapshot,
    pub after: Snapshot,
    pub plan: &'a Plan,
    /// Each file and folder that is edited, moved, replaced or deleted, with where it then is.
    pub touched: BTreeMap<Utf8PathBuf, Utf8PathBuf>,
}

impl<'a> Trial<'a> {
    pub fn new(before: &'a Snapshot, plan: &'a Plan) -> Result<Self> {
        let replaced = plan.creates.iter().map(|it| &it.path).filter(|it| before.is_file(it));
        let changed = plan.edits.keys().chain(&plan.deletes).chain(replaced);
        let mut touched: BTreeMap<_, _> = changed.map(|it| (it.clone(), it.clone())).collect();
        let moves = Move::direct(&plan.moves);
        let mut pending: Vec<_> = moves.iter().map(|it| it.from.clone()).collect();
        while let Some(path) = pending.pop() {
            if before.is_folder(&path) && before.link_target(&path).is_none() {
                pending.extend(before.listing(&path).iter().map(|(name, _)| path.join(name)));
            }
            touched.insert(path.clone(), Move::apply(&moves, &path));
        }

        let files = || touched.iter().filter(|(old, _)| !before.is_folder(old));
        let mut contents: BTreeMap<_, _> = files().map(|(old, _)| (old, None)).collect();
        for (old, new) in files().filter(|(old, _)| !plan.deletes.contains(old)) {
            let text = match plan.edits.get(old) {
                Some(edits) => edited(before, old, edits)?,
                None if old.file_name().and_then(Format::of).is_none() => String::new(),
                None => before.source(old).map(|it| it.text.clone()).unwrap_or_default(),
            };
            contents.insert(new, Some(text));
        }
        contents.extend(plan.creates.iter().map(|it| (&it.path, Some(it.text.clone()))));
        let mut after = before.with_unsaved();
        for (path, text) in contents {
            after.close(path);
            after.suppose(path, text.map(String::into_bytes));
        }
        Ok(Self { before, after, plan, touched })
    }

    pub fn new_path<'b>(&'b self, path: &'b Utf8Path) -> &'b Utf8Path {
        self.touched.get(path).map_or(path, |it| it)
    }

    /// Where some text of the file at `path` then is; `None` if the plan deletes it.
    pub fn new_place<'b>(&'b self, path: &'b Utf8Path, span: Span) -> Option<(&'b Utf8Path, Span)> {
        let plan = self.plan;
        let is_replaced = plan.deletes.iter().any(|it| it == path)
            || plan.creates.iter().any(|it| it.path == self.new_path(path));
        let (path, span) = plan.follow(path, span).filter(|_| !is_replaced)?;
        Some((self.new_path(path), span))
    }

    /// The places that the plan says it leaves.
    pub fn left(&self, project: &Utf8Path) -> Vec<Leftover> {
        let places = self.plan.left.iter();
        let places = places.flat_map(|(path, left)| left.iter().map(move |it| (path, it)));
        let leftover = |(path, &(span, why)): (&Utf8PathBuf, &(Span, &str))| {
            let old = self.before.source(path).ok()?;
            let (file, new) = self.new_place(path, span)?;
            let reason = format!("{} {why}", &old.text[span]);
            Some(Leftover::new(
                project,
                (file, &*self.after.source(file).ok()?),
                new.start,
                &reason,
            ))
        };
        places.filter_map(leftover).collect()
    }
}

/// Takes from `plan` what would leave a file as it is.
pub fn drop_idle(snapshot: &Snapshot, plan: &mut Plan) {
    plan.edits.retain(|path, edits| {
        let source = snapshot.source(path);
        !source.is_ok_and(|old| Edit::apply(edits, &old.text).is_some_and(|new| new == old.text))
    });
    let leaving: Vec<_> = plan.leaving().cloned().collect();
    plan.creates.retain(|file| {
        let may_stay = file.overwrite && !leaving.contains(&file.path);
        let old = may_stay.then(|| snapshot.saved_source(&file.path).ok()).flatten();
        old.is_none_or(|old| (&old.text, old.encoding) != (&file.text, file.encoding))
    });
}
