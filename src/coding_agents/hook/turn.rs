//! One turn of an agent, from the user's prompt on: where it has worked, and what was there before.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::lapses::{Interval, Lapse, is_touched};
use super::records::Records;
use crate::check::Severity;
use crate::check::baseline::Baseline;
use crate::check::findings::{Finding, Findings};
use crate::check::since::{self, Earlier};
use crate::check::visibility::{Known, View};
use crate::project::git::Repository;
use crate::project::{Snapshot, paths};

#[derive(Default, Serialize, Deserialize)]
pub struct Turn {
    /// `None` if the hook did not see it begin.
    start: Option<Start>,
    /// By the project's folder. A worktree is a project of its own.
    projects: BTreeMap<Utf8PathBuf, Watch>,
    /// The files that each subagent has edited, by its id.
    pub edited: BTreeMap<String, BTreeSet<Utf8PathBuf>>,
    /// The wordings of goals that each agent has been shown.
    shown: BTreeSet<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct Start {
    time: SystemTime,
    /// When the first turn of its conversation began.
    opened: SystemTime,
    /// The commits that `HEAD` and the branches had, so that the turn's own can be told apart.
    tips: BTreeSet<String>,
}

/// What is known of a project before the turn changed it. Findings are kept as a baseline's text.
#[derive(Serialize, Deserialize)]
enum Watch {
    FromStart {
        head: Option<String>,
        known: String,
        records: Records,
    },
    /// The agent came later. These are the files that each edit reached first, with their findings.
    FromEdits(Vec<(Vec<Utf8PathBuf>, String)>),
}

impl Turn {
    /// The turn after this one, which begins now in `projects`.
    pub fn next(&self, snapshot: &Snapshot, projects: Vec<Utf8PathBuf>) -> Result<Self> {
        let time = SystemTime::now();
        let opened = self.start.as_ref().map_or(time, |start| start.opened);
        let mut start = Start { time, opened, tips: BTreeSet::new() };
        let mut turn = Self::default();
        for project in projects {
            let ((tips, records), known) = rayon::join(
                || {
                    let tips = Repository::containing(&project).and_then(|it| it.tips());
                    let tips = tips.unwrap_or_default();
                    let records = Records::take(snapshot, &project, tips.first().map(|it| &**it));
                    (tips, records)
                },
                || Baseline::of(snapshot, std::slice::from_ref(&project), false).to_text(&project),
            );
            let watch = Watch::FromStart { head: tips.first().cloned(), known: known?, records };
            turn.projects.insert(project, watch);
            start.tips.extend(tips);
        }
        Ok(Self { start: Some(start), ..turn })
    }

    pub fn has_begun(&self) -> bool {
        self.start.is_some()
    }

    /// Those that are still there: a worktree may be removed.
    pub fn projects(&self) -> Vec<Utf8PathBuf> {
        self.projects.keys().filter(|project| project.is_dir()).cloned().collect()
    }

    /// Notes that the agent works in `project`.
    pub fn visit(&mut self, project: &Utf8Path) {
        if self.watched_from_start(project).is_none() {
            self.projects.entry(project.to_owned()).or_insert(Watch::FromEdits(Vec::new()));
        }
    }

    /// Notes that an edit in `project` has reached `files`, which had the findings in `known`.
    pub fn note_edit(
        &mut self,
        project: &Utf8Path,
        files: &[Utf8PathBuf],
        known: &Baseline,
    ) -> Result<()> {
        self.visit(project);
        if let Some(Watch::FromEdits(edits)) = self.projects.get_mut(project) {
            let is_new = |file: &&Utf8PathBuf| !edits.iter().any(|(seen, _)| covers(seen, file));
            let new: Vec<_> = files.iter().filter(is_new).cloned().collect();
            if !new.is_empty() {
                edits.push((new, known.to_text(project)?));
            }
        }
        Ok(())
    }

    /// The findings that are not the turn's doing, if one record speaks for all of `files`.
    pub fn known_in(
        &self,
        snapshot: &Snapshot,
        project: &Utf8Path,
        files: &[Utf8PathBuf],
    ) -> Option<Baseline> {
        let project = self.watched_from_start(project).unwrap_or(project);
        let (known, head) = match self.projects.get(project)? {
            Watch::FromStart { head, known, .. } => (known, head.as_deref()),
            Watch::FromEdits(edits) => {
                let has_all = |seen| files.iter().all(|file| covers(seen, file));
                (&edits.iter().find(|(seen, _)| has_all(seen))?.1, None)
            }
        };
        let mut known = Baseline::parse(project, known).ok()?;
        if let Some(head) = head.filter(|_| !files.is_empty()) {
            let bases = self.bases(project).into_iter().filter(|base| base != head);
            bases.for_each(|base| add_findings_at(snapshot, &base, files, &mut known));
        }
        Some(known)
    }

    /// The errors and warnings that the turn has caused, with paths from `folder`.
    pub fn faults(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Result<Vec<Finding>> {
        let mut faults = Vec::new();
        for (project, watch) in self.projects.iter().filter(|(project, _)| project.is_dir()) {
            let whole = std::slice::from_ref(project);
            let since = |paths: &[Utf8PathBuf], known: &str| {
                new_faults(snapshot, paths, &Baseline::parse(project, known)?, folder)
            };
            match watch {
                // Git is asked only if there is something to excuse.
                Watch::FromStart { known, .. } if since(whole, known)?.is_empty() => {}
                Watch::FromStart { .. } => {
                    let known = self.known_in(snapshot, project, whole).unwrap_or_default();
                    faults.extend(new_faults(snapshot, whole, &known, folder)?);
                }
                Watch::FromEdits(edits) => {
                    for (files, known) in edits {
                        faults.extend(since(files, known)?);
                    }
                    let Some(known) = self.known_by_git(snapshot, project) else { continue };
                    let is_unreached = |fault: &Finding| {
                        let path = paths::join(folder, &fault.region.path);
                        !edits.iter().any(|(files, _)| covers(files, &path))
                    };
                    let others = new_faults(snapshot, whole, &known, folder)?;
                    faults.extend(others.into_iter().filter(is_unreached));
                }
            }
        }
        Ok(faults)
    }

    /// What shows only beside the start of the turn, with paths from `folder`.
    pub fn lapses(&self, now: &Snapshot, folder: &Utf8Path) -> Vec<Lapse> {
        let Some(Start { time: began, opened, .. }) = self.start else { return Vec::new() };
        let mut all = Vec::new();
        for (project, watch) in self.projects.iter().filter(|(project, _)| project.is_dir()) {
            let since =
                |then: &Snapshot| Interval { then, now, began, opened, project, folder }.lapses();
            let (then, seen) = match watch {
                Watch::FromStart { head, records, .. } => {
                    (records.put_back(now, project, head.as_deref()), head.clone())
                }
                Watch::FromEdits(_) => {
                    let base = self.bases(project).into_iter().next();
                    let earlier = base.as_ref().and_then(|base| self.untouched(now, project, base));
                    (earlier.map(|it| it.snapshot), base)
                }
            };
            let mut lapses = then.as_ref().map(since).unwrap_or_default();
            let bases = if lapses.is_empty() { Vec::new() } else { self.bases(project) };
            // What another branch or a pull has brought does not show beside its commit.
            for base in bases.iter().filter(|base| seen.as_ref().is_some_and(|it| it != *base)) {
                if let Ok(earlier) = Earlier::at(now, base, std::slice::from_ref(project), |_| true)
                {
                    let own = since(&earlier.snapshot);
                    lapses.retain(|lapse| own.iter().any(|it| it.lines[0] == lapse.lines[0]));
                }
            }
            all.extend(lapses);
        }
        all
    }

    /// Those of `lapses` that are news to `agent`. To undo a change of a goal is none.
    pub fn news(&mut self, agent: &str, mut lapses: Vec<Lapse>) -> Vec<Lapse> {
        lapses.retain(|lapse| {
            let note = |words: &String| self.shown.insert((agent.to_owned(), words.clone()));
            lapse.wordings.iter().map(note).collect::<Vec<_>>().first() != Some(&false)
        });
        lapses
    }

    /// The project with each file that was touched during the turn put back as in `base`.
    fn untouched(&self, now: &Snapshot, project: &Utf8PathBuf, base: &str) -> Option<Earlier> {
        let began = self.start.as_ref()?.time;
        Earlier::at(now, base, std::slice::from_ref(project), |path| is_touched(path, began)).ok()
    }

    /// The findings of a project that was not looked at in time: those that it has once each file
    /// that was touched during the turn is put back as committed.
    fn known_by_git(&self, snapshot: &Snapshot, project: &Utf8PathBuf) -> Option<Baseline> {
        let (bases, whole) = (self.bases(project), std::slice::from_ref(project));
        let (base, merged) = bases.split_first()?;
        let earlier = self.untouched(snapshot, project, base)?;
        let mut known = Baseline::of(&earlier.snapshot, whole, false).moved(&earlier.moves);
        merged.iter().for_each(|base| add_findings_at(snapshot, base, whole, &mut known));
        Some(known)
    }

    /// The commits under `HEAD` that the turn did not make. A switch of branch, a pull or a merge
    /// changes them, and a commit does not.
    fn bases(&self, project: &Utf8Path) -> Vec<String> {
        let bases = |Start { time, tips, .. }: &Start| {
            Repository::containing(project).ok()?.bases(*time, tips).ok()
        };
        self.start.as_ref().and_then(bases).unwrap_or_default()
    }

    /// The project whose check at the start took in `project`: itself, or one around it.
    fn watched_from_start<'a>(&self, project: &'a Utf8Path) -> Option<&'a Utf8Path> {
        for folder in project.ancestors() {
            if matches!(self.projects.get(folder), Some(Watch::FromStart { .. })) {
                return Some(folder);
            } else if folder.join(".git").exists() {
                break;
            }
        }
        None
    }
}

/// The errors and warnings below `paths` that are not in `known`.
pub fn new_faults(
    snapshot: &Snapshot,
    paths: &[Utf8PathBuf],
    known: &Baseline,
    folder: &Utf8Path,
) -> Result<Vec<Finding>> {
    let view = View { known: Known::Before(known), ..View::default() };
    Ok(Findings::of(snapshot, paths, folder, view, Severity::Warning)?.findings)
}

fn add_findings_at(snapshot: &Snapshot, commit: &str, paths: &[Utf8PathBuf], known: &mut Baseline) {
    match since::findings_at(snapshot, commit, paths, false) {
        Ok(theirs) => known.add_missing(theirs),
        Err(error) => tracing::warn!("cannot check the commit {commit}: {error:#}"),
    }
}

fn covers(tops: &[Utf8PathBuf], path: &Utf8Path) -> bool {
    tops.iter().any(|top| path.starts_with(top))
}
