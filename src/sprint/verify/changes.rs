//! A story's changes: the commits that are its alone, and the working tree while it is under way.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow, ensure};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::history::{History, WORKING_TREE};
use super::roster::{Owner, Roster};
use crate::language::Status;
use crate::project::git::{Change, Repository};
use crate::project::{Snapshot, checkouts};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Changes {
    /// The oldest first.
    pub sources: Vec<Source>,
    /// What the story shares with others, which proves nothing.
    pub shared: Vec<Shared>,
    pub files: Vec<ChangedFile>,
    /// Why no file could be found.
    pub unknown: Option<String>,
    /// The story's text before work on it began, or else as it was first committed.
    #[serde(skip)]
    pub first_text: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Source {
    /// `None` for the working tree.
    pub commit: Option<String>,
    pub subject: String,
    pub found_by: FoundBy,
}

#[derive(Clone, Debug, Serialize)]
pub struct Shared {
    pub commit: Option<String>,
    pub with: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FoundBy {
    /// It follows the revision that the story records.
    Baseline,
    /// It advances the status or the ticks of this story alone.
    Progress,
    /// Its subject names this story alone.
    Subject,
    /// It is the working tree, and no other story is under way.
    UnderWay,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChangedFile {
    /// From the top of the repository.
    pub path: String,
    pub change: ChangeKind,
    pub moved_from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

/// Those of each of `wanted`, which are indexes into the roster. It reads the log once.
pub fn find(snapshot: &Snapshot, roster: &Roster, wanted: &[usize]) -> Vec<Changes> {
    let found = Repository::containing(&roster.project)
        .map_err(|error| match checkouts::top(&roster.project) {
            Some(_) => error.context("there is no repository to read"),
            None => anyhow!("there is no repository to read"),
        })
        .and_then(|repository| from_git(snapshot, &repository, roster, wanted));
    found.unwrap_or_else(|error| {
        let unknown = Some(format!("{error:#}").replace('\n', " "));
        vec![Changes { unknown, ..Changes::default() }; wanted.len()]
    })
}

fn from_git(
    snapshot: &Snapshot,
    repository: &Repository,
    roster: &Roster,
    wanted: &[usize],
) -> Result<Vec<Changes>> {
    let history = History::read(snapshot, repository, roster);
    ensure!(history.is_ok() || repository.resolve("HEAD").is_ok(), "the repository has no commit");
    let mut history = history?;
    let names: BTreeSet<_> = wanted.iter().map(|&it| roster.members[it].file_name()).collect();
    history.load(|_, name| names.contains(name))?;

    // The tracker's versions matter from when a story's file appears until it says done.
    let life = |name: &&str| {
        let versions = history.versions(name);
        let done = versions.iter().take_while(|it| it.1 == Some(Status::Done)).last();
        (
            done.map_or(WORKING_TREE, |it| it.0),
            versions
                .last()
                .filter(|it| it.1.is_some_and(Status::is_unbegun))
                .map_or(usize::MAX, |it| it.0),
        )
    };
    let lives: Vec<_> = names.iter().map(life).collect();
    let tracker = history.tracker.clone();
    history.load(|step, name| {
        tracker.as_deref() == Some(name)
            && lives.iter().any(|&(end, start)| (end..=start).contains(&step))
    })?;

    // Other stories' texts are read only for the steps that may be one of these stories'.
    let mut steps = Steps::of(&history);
    let candidates = wanted.iter().flat_map(|&story| steps.candidates(&history, story).into_keys());
    let candidates: BTreeSet<_> = candidates.chain([WORKING_TREE]).collect();
    history.load(|step, _| candidates.contains(&step))?;
    steps.update(&history, candidates);

    let parts: Vec<_> = wanted.iter().map(|&story| steps.divide(&history, story)).collect();
    let own = parts.iter().flat_map(|(own, _)| own.keys()).filter(|&&step| step != WORKING_TREE);
    let ids: BTreeSet<_> = own.map(|&step| history.steps[step].id.as_str()).collect();
    let commits = repository.commits(ids)?;
    let mut changes_of: FxHashMap<_, _> = commits.iter().map(|it| (&it.id, &it.changes)).collect();
    changes_of.insert(&history.steps[WORKING_TREE].id, &history.steps[WORKING_TREE].changes);

    let commit = |step: usize| (step != WORKING_TREE).then(|| history.steps[step].id.clone());
    let changes = |(&story, (own, shared)): (&usize, Parts)| {
        let own = || own.iter().rev().map(|(&step, &found_by)| (step, found_by));
        let changed = own().filter_map(|(step, _)| changes_of.get(&history.steps[step].id));
        let source = |(step, found_by): (usize, FoundBy)| Source {
            commit: commit(step),
            subject: history.steps[step].subject.clone(),
            found_by,
        };
        let versions = history.versions(roster.members[story].file_name());
        let unbegun = versions.iter().find(|it| it.1.is_some_and(Status::is_unbegun));
        let earlier = versions.last().filter(|_| versions.len() > 1);
        Changes {
            sources: own().map(source).collect(),
            shared: shared
                .into_iter()
                .map(|(step, with)| Shared { commit: commit(step), with })
                .collect(),
            files: net(changed.flat_map(|changes| changes.iter())),
            unknown: None,
            first_text: unbegun.or(earlier).map(|it| it.2.to_owned()),
        }
    };
    Ok(wanted.iter().zip(parts).map(changes).collect())
}

/// A story's own steps, and those that it shares, with the other stories' ids.
type Parts = (BTreeMap<usize, FoundBy>, Vec<(usize, Vec<String>)>);

/// Whose each step of the history is.
struct Steps {
    advances: Vec<BTreeMap<Owner, Status>>,
    named: Vec<BTreeSet<Owner>>,
    /// The steps that advance or name each story of the roster.
    of_story: Vec<BTreeSet<usize>>,
    /// By the commit's id.
    index: BTreeMap<String, usize>,
}

impl Steps {
    fn of(history: &History) -> Self {
        let (roster, all) = (history.roster, history.steps.iter());
        let mut steps = Self {
            advances: vec![BTreeMap::new(); history.steps.len()],
            named: all.clone().map(|commit| roster.named_in(&commit.subject)).collect(),
            of_story: vec![BTreeSet::new(); roster.members.len()],
            index: all.enumerate().map(|(step, commit)| (commit.id.clone(), step)).collect(),
        };
        steps.update(history, 0..history.steps.len());
        steps
    }

    /// Looks at these steps again, now that more of their texts are loaded.
    fn update(&mut self, history: &History, steps: impl IntoIterator<Item = usize>) {
        for step in steps {
            self.advances[step] = history.advances(step);
            for owner in self.advances[step].keys().chain(&self.named[step]) {
                if let Owner::Member(story) = owner {
                    self.of_story[*story].insert(step);
                }
            }
        }
    }

    /// The steps that have to do with a story, up to the one that finished it.
    fn candidates(&self, history: &History, story: usize) -> BTreeMap<usize, FoundBy> {
        let (me, member) = (Owner::Member(story), &history.roster.members[story]);
        let versions = history.versions(member.file_name());
        let (mut found, mut is_finished) = (BTreeMap::new(), false);
        for &step in self.of_story[story].iter().rev() {
            let reached = self.advances[step].get(&me).copied();
            let is_only_planned = || {
                let version = versions.iter().find(|it| it.0 == step);
                version.is_some_and(|it| it.1.is_some_and(Status::is_unbegun))
            };
            if reached.is_some() && !(is_finished && reached == Some(Status::Done)) {
                found.insert(step, FoundBy::Progress);
                is_finished = reached == Some(Status::Done);
            } else if !is_finished && self.named[step].contains(&me) && !is_only_planned() {
                found.insert(step, FoundBy::Subject);
            }
        }
        let mut end = found.keys().next().copied();
        if history.roster.sole_under_way() == Some(story) {
            found.entry(WORKING_TREE).or_insert(FoundBy::UnderWay);
            // Work on it goes on, until another story moves.
            if self.advances[..end.unwrap_or(0)].iter().all(BTreeMap::is_empty) {
                end = Some(WORKING_TREE);
            }
        }
        let end = member.last_revision.as_deref().and_then(|it| self.step_of(it)).or(end);
        let baseline = member.baseline.as_deref().and_then(|it| self.step_of(it));
        let range = baseline.zip(end).and_then(|(start, end)| self.between(history, start, end));
        for step in range.into_iter().flatten() {
            found.entry(step).or_insert(FoundBy::Baseline);
        }
        found
    }

    fn divide(&self, history: &History, story: usize) -> Parts {
        let (mut own, mut shared) = (self.candidates(history, story), Vec::new());
        let mut is_range_mixed = false;
        own.retain(|&step, found_by| {
            let owners = self.advances[step].keys().chain(&self.named[step]);
            let others: BTreeSet<_> = owners.filter(|it| **it != Owner::Member(story)).collect();
            let is_alone = others.is_empty();
            if *found_by == FoundBy::Baseline {
                is_range_mixed |= !is_alone;
            } else if !is_alone && *found_by != FoundBy::UnderWay {
                let ids = others.into_iter().map(|other| history.roster.label(other).to_owned());
                shared.push((step, ids.collect()));
            }
            // A first commit, or the oldest of a shallow clone, adds every file that there is.
            let step = &history.steps[step];
            is_alone && step.parents.len() == 1 && !(step.id.is_empty() && step.changes.is_empty())
        });
        // Where other stories were built since the baseline, a commit that names none may be theirs.
        own.retain(|_, found_by| !is_range_mixed || *found_by != FoundBy::Baseline);
        (own, shared)
    }

    /// By a commit's id, which may be cut short.
    fn step_of(&self, revision: &str) -> Option<usize> {
        let revision = revision.to_lowercase();
        let (id, step) = self.index.range(revision.clone()..).next()?;
        (revision.len() >= 7 && id.starts_with(&revision)).then_some(*step)
    }

    /// The steps after `start` up to `end`, if first parents lead from one to the other.
    fn between(&self, history: &History, start: usize, end: usize) -> Option<Vec<usize>> {
        let parent = |&step: &usize| self.index.get(history.steps[step].parents.first()?).copied();
        let mut line: Vec<_> =
            std::iter::successors(Some(end), parent).take_while(|&it| it <= start).collect();
        (line.pop() == Some(start)).then_some(line)
    }
}

/// What is left of `changes`, the oldest first, when they are all made.
fn net<'a>(changes: impl Iterator<Item = &'a Change>) -> Vec<ChangedFile> {
    let mut files = BTreeMap::<&str, (bool, bool, Option<&str>)>::new();
    for Change { name, old, new, moved_from } in changes {
        let earlier = files.remove(moved_from.as_deref().unwrap_or(name));
        let (was_there, origin) = match earlier {
            Some((was_there, _, origin)) => {
                (was_there, origin.or(moved_from.as_deref()).filter(|_| was_there))
            }
            None => (old.is_some(), moved_from.as_deref()),
        };
        files.insert(name, (was_there, new.is_some(), origin));
    }
    let file = |(name, (was_there, is_there, origin)): (&str, (bool, bool, Option<&str>))| {
        let change = match (was_there, is_there) {
            (false, false) => return None,
            (false, true) => ChangeKind::Added,
            (true, true) => ChangeKind::Modified,
            (true, false) => ChangeKind::Deleted,
        };
        Some(ChangedFile { path: name.to_owned(), change, moved_from: origin.map(str::to_owned) })
    };
    files.into_iter().filter_map(file).collect()
}
