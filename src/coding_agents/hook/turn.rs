//! One turn of an agent, from the user's prompt on: where it has worked, and what was there before.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::bulk::Bulk;
use super::lapses::{Interval, Lapse, is_touched};
use super::records::Records;
use crate::check::Severity;
use crate::check::baseline::Baseline;
use crate::check::findings::{Finding, Findings};
use crate::check::since::{self, Earlier};
use crate::check::visibility::{Known, View};
use crate::project::git::Repository;
use crate::project::{Footprint, Snapshot, paths};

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
    /// Of each project that is watched from the start.
    #[serde(skip)]
    pub surveys: Bulk<BTreeMap<Utf8PathBuf, Survey>>,
    /// What the surveys were made from. They serve turn after turn until it changes.
    footprint: Option<Footprint>,
    #[serde(skip)]
    is_unchanged: bool,
}

/// A project before the turn changed it.
#[derive(Serialize, Deserialize)]
pub struct Survey {
    /// Its findings, as a baseline's text.
    known: String,
    records: Records,
    /// The digests of its files' paths.
    files: BTreeSet<u64>,
}

impl Survey {
    fn added(&self, now: &Snapshot, project: &Utf8Path) -> Vec<Utf8PathBuf> {
        let files = now.files_under(project);
        files.paths.iter().filter(|path| !self.files.contains(&digest(path))).cloned().collect()
    }
}

fn digest(path: &Utf8Path) -> u64 {
    xxhash_rust::xxh3::xxh3_64(path.as_str().as_bytes())
}

#[derive(Serialize, Deserialize)]
struct Start {
    time: SystemTime,
    /// When the first turn of its conversation began.
    opened: SystemTime,
    /// The commits that `HEAD` and the branches had, so that the turn's own can be told apart.
    tips: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
enum Watch {
    FromStart {
        head: Option<String>,
    },
    /// The agent came later. These are the files that each edit reached first, with their findings.
    FromEdits(Vec<(Vec<Utf8PathBuf>, String)>),
}

impl Turn {
    /// Ends this turn, and begins the next one in `projects`.
    pub fn begin(&mut self, snapshot: &Snapshot, projects: Vec<Utf8PathBuf>) -> Result<()> {
        let time = SystemTime::now();
        let opened = self.start.as_ref().map_or(time, |start| start.opened);
        let mut start = Start { time, opened, tips: BTreeSet::new() };
        let tips = || projects.iter().map(|it| Repository::tips(it).unwrap_or_default()).collect();
        // Git's process starts while the disk is looked at.
        let tips: Vec<_> = std::thread::scope(|scope| {
            let tips = scope.spawn(tips);
            self.compare(snapshot);
            tips.join().expect("it does not panic")
        });
        if !self.is_unchanged || !projects.iter().all(|it| self.is_surveyed(it)) {
            self.survey(snapshot, &projects)?;
        }
        (self.projects, self.edited, self.shown) = Default::default();
        for (project, tips) in projects.into_iter().zip(tips) {
            self.projects.insert(project, Watch::FromStart { head: tips.first().cloned() });
            start.tips.extend(tips);
        }
        self.start = Some(start);
        Ok(())
    }

    /// Looks whether anything that the surveys rest on has changed. If not, nothing is checked again.
    pub fn compare(&mut self, snapshot: &Snapshot) {
        self.is_unchanged = self.footprint.as_mut().is_some_and(|it| it.holds(snapshot));
    }

    /// Surveys again what a turn has changed and left sound. A stop has checked it all anyway, and
    /// so the next prompt need not. Tells whether there was any such change.
    pub fn accept(&mut self, snapshot: &Snapshot) -> Result<bool> {
        let mut projects = self.projects();
        projects.retain(|project| !self.is_unchanged && self.is_surveyed(project));
        if !projects.is_empty() {
            self.survey(snapshot, &projects)?;
        }
        Ok(!projects.is_empty())
    }

    fn survey(&mut self, snapshot: &Snapshot, projects: &[Utf8PathBuf]) -> Result<()> {
        let mut surveys = BTreeMap::new();
        for project in projects {
            let (records, known) = rayon::join(
                || Records::take(snapshot, project),
                || Baseline::of(snapshot, std::slice::from_ref(project), false).to_text(project),
            );
            let files = snapshot.files_under(project).paths.iter().map(|it| digest(it)).collect();
            surveys.insert(project.clone(), Survey { known: known?, records, files });
        }
        (self.surveys, self.footprint) = (Bulk::new(surveys), snapshot.footprint());
        Ok(())
    }

    fn is_surveyed(&self, project: &Utf8Path) -> bool {
        matches!(self.projects.get(project), Some(Watch::FromStart { .. }))
    }

    /// The projects that are still there, and that the turn may have changed.
    fn suspects(&self) -> impl Iterator<Item = (&Utf8PathBuf, &Watch)> {
        let is_safe = |project: &Utf8Path| self.is_unchanged && self.is_surveyed(project);
        self.projects.iter().filter(move |(project, _)| !is_safe(project) && project.is_dir())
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
            Watch::FromStart { head } => (&self.surveys.get().get(project)?.known, head.as_deref()),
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
        for (project, watch) in self.suspects() {
            let whole = std::slice::from_ref(project);
            let since = |paths: &[Utf8PathBuf], known: &str| {
                new_faults(snapshot, paths, &Baseline::parse(project, known)?, folder)
            };
            match watch {
                Watch::FromStart { .. } => {
                    let Some(survey) = self.surveys.get().get(project) else { continue };
                    // Git is asked only if there is something to excuse.
                    if since(whole, &survey.known)?.is_empty() {
                        continue;
                    }
                    let known = self.known_in(snapshot, project, whole).unwrap_or_default();
                    let known = known.inherited(snapshot, survey.added(snapshot, project));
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
        for (project, watch) in self.suspects() {
            let since =
                |then: &Snapshot| Interval { then, now, began, opened, project, folder }.lapses();
            let (then, seen) = match watch {
                Watch::FromStart { head } => {
                    let survey = self.surveys.get().get(project);
                    (survey.and_then(|it| it.records.put_back(now, project)), head.clone())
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
            if self.is_surveyed(folder) {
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
