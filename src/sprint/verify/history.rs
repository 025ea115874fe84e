//! Which stories each commit moved forward, by the old texts of the stories and the tracker.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use camino::Utf8PathBuf;
use rustc_hash::{FxHashMap, FxHashSet};

use super::roster::{Owner, Roster};
use crate::language::{Status, prose};
use crate::project::git::{Change, Commit, Object, Repository};
use crate::project::settings::Settings;
use crate::project::{Snapshot, settings, threads};
use crate::sprint::facts::Stated;
use crate::sprint::facts::story::Progress;
use crate::syntax::encoding;

/// The first step is the working tree, as if it were committed now.
pub const WORKING_TREE: usize = 0;

pub struct History<'a> {
    pub repository: &'a Repository,
    pub roster: &'a Roster,
    /// The newest first. A commit's changes are those in the sprint's folders alone.
    pub steps: Vec<Commit>,
    /// For each step, its stories' files before and after.
    edits: Vec<BTreeMap<String, Edit>>,
    /// The steps that change each of those files, the newest first.
    steps_of: FxHashMap<String, Vec<usize>>,
    pub tracker: Option<String>,
    texts: FxHashMap<String, String>,
    progress: FxHashMap<String, Progress>,
    settings: std::sync::Arc<Settings>,
}

/// The ids of two texts. A file is known by its last name, so that a move is no change.
#[derive(Default)]
struct Edit {
    old: Option<String>,
    new: Option<String>,
}

impl<'a> History<'a> {
    pub fn read(
        snapshot: &Snapshot,
        repository: &'a Repository,
        roster: &'a Roster,
    ) -> Result<Self> {
        let tracker = roster.tracker.as_ref().and_then(|path| repository.name(path));
        let files = roster.members.iter().filter_map(|it| it.path.as_ref()).chain(&roster.tracker);
        let folders: BTreeSet<Utf8PathBuf> =
            files.filter_map(|it| Some(it.parent()?.into())).collect();
        let folders: Vec<_> = folders.iter().filter_map(|it| repository.name(it)).collect();
        let mut selection =
            vec!["--date-order", "--sparse", "--full-history", "--no-renames", "HEAD", "--"];
        // With no path git would compare whole trees.
        selection.push(".git");
        selection.extend(folders.iter().map(|it| if it.is_empty() { "." } else { it }));
        // A query may not wait in rayon's pool, where its thread would take up other queries.
        let (commits, uncommitted) = std::thread::scope(|scope| {
            let uncommitted = scope.spawn(|| repository.uncommitted());
            (repository.log(&selection), uncommitted.join().expect("it does not panic"))
        });
        let mut steps = commits?;
        let parents = Vec::from_iter(steps.first().map(|head| head.id.clone()));
        steps.insert(WORKING_TREE, Commit { parents, changes: uncommitted?, ..Commit::default() });

        let is_read = |change: &&Change| {
            Some(&change.name) == tracker.as_ref()
                || change.name.ends_with(".md")
                    && folders.iter().any(|it| change.name.starts_with(it))
        };
        let (mut texts, mut edits) = (FxHashMap::default(), Vec::new());
        for step in &steps {
            let mut by_name = BTreeMap::<String, Edit>::new();
            for Change { name, old, new, .. } in step.changes.iter().filter(is_read) {
                let mut id = |object: &Object| {
                    if !object.id.is_empty() {
                        return object.id.clone();
                    }
                    let saved = snapshot.saved_source(&repository.path(name));
                    texts.extend(saved.ok().map(|source| (name.clone(), source.text.clone())));
                    name.clone()
                };
                let is_tracker = Some(name) == tracker.as_ref();
                let key = if is_tracker { name } else { name.rsplit('/').next().unwrap_or(name) };
                let edit = by_name.entry(key.to_owned()).or_default();
                edit.old = old.as_ref().map(&mut id).or(edit.old.take());
                edit.new = new.as_ref().map(&mut id).or(edit.new.take());
            }
            edits.push(by_name);
        }
        let settings = settings::governing(snapshot, &roster.project);
        let (progress, mut steps_of) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for (step, by_name) in edits.iter().enumerate() {
            by_name.keys().for_each(|name| steps_of.entry(name.clone()).or_default().push(step));
        }
        Ok(Self { repository, roster, steps, edits, steps_of, tracker, texts, progress, settings })
    }

    /// Reads the old texts of the files for which `is_wanted` holds, given the step and the name.
    pub fn load(&mut self, is_wanted: impl Fn(usize, &str) -> bool) -> Result<()> {
        let (mut ids, mut stories) = (BTreeSet::new(), BTreeSet::new());
        for (step, edits) in self.edits.iter().enumerate() {
            for (name, Edit { old, new }) in edits {
                let is_tracker = Some(name) == self.tracker.as_ref();
                if is_wanted(step, name) {
                    ids.extend(old.iter().chain(new).filter(|id| !self.texts.contains_key(*id)));
                    stories.extend(old.iter().chain(new).filter(|_| !is_tracker));
                }
            }
        }
        let ids: Vec<_> = ids.into_iter().map(String::as_str).collect();
        for (id, bytes) in ids.iter().zip(self.repository.blobs(&ids)?) {
            self.texts.extend(bytes.map(|bytes| ((*id).to_owned(), encoding::decode(bytes).0)));
        }
        stories.retain(|id| !self.progress.contains_key(*id));
        let unread: Vec<_> =
            stories.into_iter().filter_map(|id| Some((id, self.texts.get(id)?))).collect();
        let read =
            |&(id, text): &(&String, &String)| (id.clone(), Progress::read(text, &self.settings));
        self.progress.extend(threads::map(&unread, read));
        Ok(())
    }

    /// The stories whose status or ticks `step` advances, each with the status that it reaches.
    /// Only the texts that were loaded count.
    pub fn advances(&self, step: usize) -> BTreeMap<Owner, Status> {
        let mut advances = BTreeMap::new();
        let mut add = |owner: Option<Owner>, status: Status| {
            if let Some(owner) = owner {
                let reached = advances.entry(owner).or_insert(status);
                *reached = status.max(*reached);
            }
        };
        for (name, Edit { old, new }) in &self.edits[step] {
            if Some(name) == self.tracker.as_ref() {
                let [old, new] = [old, new].map(|id| self.text(id.as_ref()).unwrap_or_default());
                for (key, status) in self.advanced_rows(old, new) {
                    add(self.roster.owner_of_key(key), status);
                }
                continue;
            }
            let [old, new] = [old, new].map(|id| Some(*self.progress.get(id.as_ref()?)?));
            let (old, Some(new)) = (old.unwrap_or_default(), new) else { continue };
            let is_ticking = new.ticks > old.ticks && old.status != Some(Status::Done);
            if is_ticking || is_forward(old.status, new.status) {
                let status = new.status.filter(|it| !it.is_aside()).max(Some(Status::InProgress));
                add(
                    self.roster.owner_of_file(name, new.is_story),
                    status.unwrap_or(Status::InProgress),
                );
            }
        }
        advances
    }

    /// Each text that the file of this name has had, the newest first, with its step and status.
    pub fn versions(&self, name: &str) -> Vec<(usize, Option<Status>, &str)> {
        let version = |&step: &usize| {
            let id = self.edits[step].get(name)?.new.as_ref()?;
            Some((step, self.progress.get(id)?.status, self.text(Some(id))?))
        };
        self.steps_of.get(name).into_iter().flatten().filter_map(version).collect()
    }

    fn text(&self, id: Option<&String>) -> Option<&str> {
        self.texts.get(id?).map(String::as_str)
    }

    /// A tracker has hundreds of versions, so only the lines that differ are read.
    fn advanced_rows<'t>(&self, old: &'t str, new: &'t str) -> Vec<(&'t str, Status)> {
        let only_in = |text: &'t str, other: &'t str| -> FxHashMap<&'t str, Status> {
            let common: FxHashSet<_> = prose::lines(other).collect();
            let row = |line: &'t str| {
                let (key, value) = line.split_once(':')?;
                let stated = Stated::read(line, value)?.as_declared(line, &self.settings);
                Some((key.trim_matches([' ', '\'', '"']), stated.status?))
            };
            prose::lines(text).filter(|line| !common.contains(line)).filter_map(row).collect()
        };
        let (old, new) = without_common_ends(old, new);
        let before = only_in(old, new);
        let after = only_in(new, old).into_iter();
        after.filter(|(key, status)| is_forward(before.get(key).copied(), Some(*status))).collect()
    }
}

/// The whole lines from the first difference to the last.
fn without_common_ends<'t>(old: &'t str, new: &'t str) -> (&'t str, &'t str) {
    fn same<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let start = same(old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let (old, new) = (&old[start..], &new[start..]);
    let end = same(old.split_inclusive('\n').rev().zip(new.split_inclusive('\n').rev()));
    (&old[..old.len() - end], &new[..new.len() - end])
}

/// Whether a change of status means that work was done. Sending a story back to work does too.
fn is_forward(old: Option<Status>, new: Option<Status>) -> bool {
    old != new && new.is_some_and(|status| !status.is_unbegun() && !status.is_aside())
}
