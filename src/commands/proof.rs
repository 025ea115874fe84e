//! A plan proves itself: it is laid over the snapshot, and what worked must work still.
//!
//! A refactoring that does harm is refused. Any other change may mean to remove or replace
//! things, so the harm is listed for the user.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use crate::check::{Diagnostic, Severity, check_file, visibility};
use crate::documents::{references, shard};
use crate::links::Anchor;
use crate::project::{Document, Location, Need, Plan, Reference, Snapshot};
use crate::sprint::model::Story;
use crate::sprint::report::changes;
use crate::sprint::store::Store;
use crate::sprint::{self, Artifact, TicketFile};
use crate::syntax::{Format, lines};
use crate::write::{self, Leftover, Trial};

/// How many places a refusal names.
const MOST_NAMED: usize = 10;

struct Proof<'a> {
    trial: Trial<'a>,
    project: &'a Utf8Path,
    /// What a refactoring must not do.
    harm: Vec<Leftover>,
    left: Vec<Leftover>,
}

/// Completes `plan`, and gives the places that it leaves for the user.
pub fn prove(snapshot: &Snapshot, project: &Utf8Path, plan: &mut Plan) -> Result<Vec<Leftover>> {
    shard::keep_sums(snapshot, plan);
    write::drop_idle(snapshot, plan);
    if plan.is_empty() {
        return Ok(Vec::new());
    }
    sprint::stamp(snapshot, plan);
    let trial = Trial::new(snapshot, plan)?;
    let mut proof = Proof { left: trial.left(project), trial, project, harm: Vec::new() };
    proof.references();
    proof.stories();
    proof.findings();

    let Proof { mut harm, mut left, .. } = proof;
    let announced: BTreeSet<_> = left.iter().map(|it| (&it.file, it.line)).collect();
    let mut unannounced = harm.clone();
    unannounced.retain(|it| !announced.contains(&(&it.file, it.line)));
    if plan.is_refactoring && !unannounced.is_empty() {
        Leftover::tidy(&mut unannounced);
        let places = Leftover::listing(&unannounced, MOST_NAMED);
        bail!(
            "nothing was changed, since that would break these; mend or remove them first:{places}"
        );
    }
    left.append(&mut harm);
    Leftover::tidy(&mut left);
    Ok(left)
}

impl Proof<'_> {
    /// A place in the files as they would be.
    fn at(&self, path: &Utf8Path, offset: usize, reason: &str) -> Option<Leftover> {
        let source = self.trial.after.source(path).ok()?;
        Some(Leftover::new(self.project, (path, &source), offset, reason))
    }

    /// Every link, anchor and citation that resolved leads to the same thing.
    fn references(&mut self) {
        let Trial { before, touched, .. } = &self.trial;
        let targets = touched.keys().map(|it| &**it).filter(|it| self.can_break_others(it));
        let targets: BTreeSet<_> = targets.collect();
        let documents = references::referrers(before, self.project, &targets);
        let broken = before.map_files(&documents, |it| self.broken_in(it, &targets));
        for (place, is_sure) in broken.into_iter().flatten() {
            if is_sure { &mut self.harm } else { &mut self.left }.push(place);
        }
    }

    /// Whether the file leaves its place, or loses a heading.
    fn can_break_others(&self, path: &Utf8Path) -> bool {
        let Trial { before, after, plan, .. } = &self.trial;
        let titles = |snapshot: &Snapshot| -> BTreeSet<_> {
            let document = snapshot.document(path).filter(|it| it.format() == Format::Markdown);
            document.iter().flat_map(|it| it.headings()).map(|it| it.title.clone()).collect()
        };
        self.trial.new_path(path) != path
            || plan.deletes.iter().any(|it| it == path)
            || !titles(before).is_subset(&titles(after))
    }

    /// Each with whether it is surely a reference, which a loose citation is not.
    fn broken_in(&self, old: &Document, targets: &BTreeSet<&Utf8Path>) -> Vec<(Leftover, bool)> {
        let Trial { before, after, .. } = &self.trial;
        let (is_record, is_target) = (old.kind().is_record(old), targets.contains(&*old.path));
        let document = |path: &Utf8Path| references::document(after, self.project, path);
        let Some(own) = document(self.trial.new_path(&old.path)) else { return Vec::new() };
        let broken = |reference: &Reference| {
            let resolution = before.resolve(old, reference);
            let found = resolution.found()?;
            let is_affected = (found.spelling.is_some() || reference.is::<Anchor>())
                && (is_target || targets.contains(&*found.location.path));
            let (path, span) =
                self.trial.new_place(&old.path, reference.span).filter(|_| is_affected)?;
            let new = if path == own.path { own.clone() } else { document(path)? };
            // A link to a file that stays is rewritten only to follow text into another file.
            let is_aimed = found.spelling.is_some()
                && self.trial.new_path(&found.location.path) == found.location.path
                && new.text()[span] != old.text()[reference.span];
            let is_alike = |it: &&Reference| it.span.overlaps(span) && it.is_like(reference);
            let successors: Vec<_> = new.facts.references.iter().filter(is_alike).collect();
            let resolutions: Vec<_> = successors.iter().map(|it| after.resolve(&new, it)).collect();
            let now = || resolutions.iter().filter_map(|it| it.found());
            let fault = match now().next() {
                None => "leads nowhere after the change",
                _ if is_aimed => return None,
                _ if now().any(|it| self.is_same(&found.location, &it.location)) => return None,
                _ => "leads to something else after the change",
            };
            let span = successors.first()?.span;
            let place =
                self.at(&new.path, span.start, &format!("{} {fault}", &new.text()[span]))?;
            let is_sure = references::is_link(reference) || reference.need >= Need::Expected;
            Some((place, is_sure && !is_record))
        };
        let is_checked = |it: &&Reference| {
            it.need != Need::Declaration && (!is_record || references::is_link(it))
        };
        old.facts.references.iter().filter(is_checked).filter_map(broken).collect()
    }

    fn is_same(&self, old: &Location, new: &Location) -> bool {
        let path = self.trial.new_path(&old.path);
        let (Some(was), Some(now)) = (old.span, new.span) else {
            return path == new.path || !self.trial.touched.contains_key(&old.path);
        };
        // Text that was deleted or replaced has no one place to compare with.
        let Some((path, moved)) = self.trial.new_place(&old.path, was) else { return true };
        let sources = (self.trial.before.source(&old.path), self.trial.after.source(path));
        let (Ok(before), Ok(after)) = sources else { return true };
        // An anchor cannot tell two headings of one title apart.
        path == new.path
            && (lines::line_at(&after.text, moved.start).touches(now.start)
                || [now, moved].iter().all(|&it| after.text[it] == before.text[was]))
    }

    /// Every story is still there and has a status, which a refactoring leaves as it was.
    fn stories(&mut self) {
        let Trial { before, after, plan, touched } = &self.trial;
        let is_of_sprint = |path: &&Utf8PathBuf| {
            before.place(path).is_some_and(|it| {
                it.of_kind::<Artifact>().is_some() || it.of_kind::<TicketFile>().is_some()
            })
        };
        let Some(first) = touched.keys().find(is_of_sprint) else { return };
        let later = Store::all(after, self.project);
        for store in Store::all(before, self.project) {
            let path = store.path.as_deref().map(|it| self.trial.new_path(it));
            let Some(same) = later.iter().find(|it| it.path.as_deref() == path) else { continue };
            let (Ok(old), home) = (store.sprint(before), path.filter(|it| after.is_file(it)))
            else {
                continue;
            };
            let home = home.unwrap_or(self.trial.new_path(first));
            let new = match same.sprint(after) {
                Ok(new) => new,
                Err(error) => {
                    self.harm.extend(self.at(home, 0, &format!("after the change, {error:#}")));
                    continue;
                }
            };
            // Where ids shift, a key with no title pairs two stories wrongly.
            let is_kept = |story: &Story| {
                new.stories.iter().any(|it| (&it.title, it.status) == (&story.title, story.status))
            };
            // A story that is only a heading lives on in its parts, once it has any.
            let is_planned = |story: &Story| {
                let mut texts = touched.values().filter_map(|it| after.source(it).ok());
                texts.any(|it| it.text.contains(&story.title))
            };
            for (was, now) in changes::pair(&old, &new) {
                let Some(was) = was else { continue };
                let fault = match now {
                    None if was.key.is_none() && was.file.is_none() && is_planned(was) => continue,
                    None => "is gone after the change".to_owned(),
                    Some(now) if now.status == was.status => continue,
                    Some(now) if now.status.is_some() && !plan.is_refactoring => continue,
                    Some(now) => {
                        format!("was `{}`, and is `{}` after the change", was.word, now.word)
                    }
                };
                if !is_kept(was) {
                    self.harm.extend(self.at(home, 0, &format!("story {} {fault}", was.id)));
                }
            }
        }
    }

    /// The files that it writes have no new error and, after a refactoring, no new warning.
    fn findings(&mut self) {
        let Trial { before, after, plan, touched } = &self.trial;
        let least = if plan.is_refactoring { Severity::Warning } else { Severity::Error };
        // Shards only repeat the faults of their document.
        let created = plan.creates.iter().map(|it| &it.path).filter(|_| plan.made_from.is_none());
        let mut files: BTreeMap<_, _> = created.map(|it| (it, it)).collect();
        files.extend(touched.iter().map(|(old, new)| (new, old)));
        let new_in = |&(new, old): &(&Utf8PathBuf, &Utf8PathBuf)| {
            let mut found = visibility::shown(after, new, false);
            found.retain(|it| it.severity >= least);
            if found.is_empty() {
                return found;
            }
            let (known, checked) = (check_file(before, old), check_file(after, new));
            let count = |all: &[Diagnostic], rule: &str| {
                all.iter().filter(|it| it.rule.name == rule).count()
            };
            found.retain(|it| {
                let rule = it.rule.name;
                let mut alike = known.diagnostics.iter().filter(|was| was.rule.name == rule);
                count(&checked.diagnostics, rule) > count(&known.diagnostics, rule)
                    && alike
                        .all(|was| self.trial.new_place(old, was.span) != Some((&**new, it.span)))
            });
            found
        };
        let files = Vec::from_iter(files);
        for ((path, _), found) in files.iter().zip(after.map_files(&files, new_in)) {
            for it in found {
                let reason =
                    format!("new {}: {} [{}]", it.severity.name(), it.message, it.rule.name);
                let place = self.at(path, it.span.start, &reason);
                if it.severity == Severity::Error { &mut self.harm } else { &mut self.left }
                    .extend(place);
            }
        }
    }
}
