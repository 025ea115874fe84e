//! Who asks, from where, and what they may reach.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::answer::{Answer, Written};
use super::proof::prove;
use crate::ide::file_uri;
use crate::project::{Document, ProjectPath, Snapshot, paths};
use crate::sprint;
use crate::write::{self, Bounds, Leftover, Outcome, preview};

/// The longest answer for a model. Claude Code warns at 10,000 tokens, and JSON takes about three
/// bytes for each.
pub const MAX_AGENT_BYTES: usize = 28_000;

/// How many of the first `items` fit in `bytes`, as a JSON list.
pub fn fitting(items: &[serde_json::Value], bytes: usize) -> usize {
    let ends = items.iter().scan(0, |end, item| {
        *end += item.to_string().len() + 1;
        Some(*end)
    });
    ends.take_while(|&end| end <= bytes).count()
}

/// How many places a message in an editor names.
pub const MOST_IN_A_NOTICE: usize = 10;

pub enum Caller<'a> {
    /// Its paths start at the working directory.
    Terminal,
    /// Its paths are URIs, or start at the project. It gives each file's URI as the editor spells it.
    Editor(&'a dyn Fn(&Utf8Path) -> Option<String>),
    /// Its paths start at the project, and may not leave it.
    Agent,
}

impl Caller<'_> {
    /// How many leftovers a message lists. An editor also gets them all as data.
    fn most_listed(&self) -> usize {
        match self {
            Self::Terminal => usize::MAX,
            Self::Editor(_) => MOST_IN_A_NOTICE,
            Self::Agent => MAX_AGENT_BYTES / 350,
        }
    }
}

/// The editor lends its snapshot, and the others read the disk anew.
pub enum Held<'a> {
    Own(Box<Snapshot>),
    Lent(&'a Snapshot),
}

impl Deref for Held<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        match self {
            Self::Own(snapshot) => snapshot,
            Self::Lent(snapshot) => snapshot,
        }
    }
}

pub struct Call<'a> {
    pub snapshot: Held<'a>,
    pub caller: Caller<'a>,
    /// The file or folder that the user is at.
    pub at: Utf8PathBuf,
    /// `at`, or the folder that holds it.
    pub folder: Utf8PathBuf,
    /// The project that `folder` is in, else `folder`.
    pub project: Utf8PathBuf,
    pub bounds: Bounds,
    pub dry_run: bool,
    /// Whether the answer's JSON will be thrown away, so that what only it has may be left out.
    pub is_text_only: bool,
    notices: RefCell<Vec<String>>,
}

impl<'a> Call<'a> {
    pub fn new(snapshot: Held<'a>, caller: Caller<'a>, at: Utf8PathBuf) -> Self {
        let folder = if at.is_dir() { &at } else { at.parent().unwrap_or(&at) }.to_owned();
        let project = snapshot.project_of(&folder).unwrap_or_else(|| folder.clone());
        let (bounds, notices) = (Bounds::new(&project), RefCell::default());
        Self {
            snapshot,
            caller,
            at,
            folder,
            project,
            bounds,
            dry_run: false,
            is_text_only: false,
            notices,
        }
    }

    /// A call that reads and writes nothing outside `project`.
    pub fn of_agent(project: Utf8PathBuf) -> Self {
        let snapshot = Held::Own(Box::new(crate::dialects::snapshot().confined(&project)));
        let call = Self::new(snapshot, Caller::Agent, project.clone());
        Self { bounds: Bounds::new(&project), folder: project.clone(), project, ..call }
    }

    pub fn is_in_editor(&self) -> bool {
        matches!(self.caller, Caller::Editor(_))
    }

    /// Turns to the projects of `subjects`. In a terminal, it settles interrupted writes there and
    /// follows no link out of them. An agent stays in its own project.
    pub fn enter(&mut self, subjects: &[Utf8PathBuf]) {
        let project_of = |subject: &Utf8PathBuf| {
            let folder = subject.parent().filter(|_| subject.is_file()).unwrap_or(subject);
            let around = if folder.starts_with(&self.folder) { &self.folder } else { folder };
            self.snapshot.project_of(folder).unwrap_or_else(|| around.to_owned())
        };
        let mut projects: Vec<_> = subjects.iter().map(project_of).collect();
        projects.dedup();
        let (Some(first), Caller::Terminal | Caller::Editor(_)) = (projects.first(), &self.caller)
        else {
            return;
        };
        self.bounds = Bounds::new(first).with(projects.iter().cloned());
        if let Caller::Terminal = self.caller {
            let settle = if self.dry_run { write::pending } else { write::recover };
            projects.iter().flat_map(|project| settle(project)).for_each(|it| self.note(it));
            self.snapshot = Held::Own(Box::new(self.snapshot.guarding_links(projects)));
        }
    }

    /// Where the caller's relative paths start.
    pub fn base(&self) -> &Utf8Path {
        if let Caller::Terminal = self.caller { &self.folder } else { &self.project }
    }

    pub fn relative(&self, path: &Utf8Path) -> String {
        paths::relative(path, self.base())
    }

    /// The file's URI, for an editor.
    pub fn uri(&self, path: &Utf8Path) -> Option<String> {
        if let Caller::Editor(uri) = self.caller { uri(path) } else { None }
    }

    pub fn path(&self, written: &str) -> Result<Utf8PathBuf> {
        if self.is_in_editor() {
            return Ok(
                file_uri::path_of(written).unwrap_or_else(|| paths::join(self.base(), written))
            );
        }
        let path = self.snapshot.with_disk_case(&ProjectPath::new(self.base(), written));
        if let Caller::Agent = self.caller {
            write::ensure_inside(&self.project, &path)?;
        }
        Ok(path)
    }

    pub fn existing(&self, written: &str) -> Result<Utf8PathBuf> {
        let path = self.path(written)?;
        let exists = path.exists() || self.snapshot.entry(&path).is_some();
        ensure!(exists, "there is no file or folder `{written}`");
        Ok(path)
    }

    pub fn document(&self, written: &str) -> Result<Arc<Document>> {
        let document = self.snapshot.document(&self.existing(written)?);
        document.with_context(|| format!("`{written}` is not a BMad document"))
    }

    /// The file or folder that a command works on, in whose project it then works.
    pub fn subject(&mut self, written: &str) -> Result<Utf8PathBuf> {
        let is_agent = matches!(self.caller, Caller::Agent);
        let path = if is_agent { self.existing(written)? } else { self.path(written)? };
        self.enter(std::slice::from_ref(&path));
        Ok(path)
    }

    /// A place that the caller names for a command to write to, which it then may.
    pub fn output(&mut self, written: Option<&str>) -> Result<Option<Utf8PathBuf>> {
        let path = written.map(|written| self.path(written)).transpose()?;
        self.bounds = self.bounds.clone().with(path.clone());
        Ok(path)
    }

    /// The tracker that the caller names, else where the sprint commands look for theirs.
    pub fn tracker(&mut self, written: Option<&str>) -> Result<Utf8PathBuf> {
        let Some(written) = written else { return Ok(sprint::place_of(&self.snapshot, &self.at)) };
        let mut path = self.path(written)?;
        // `sprint status` names trackers from the project, wherever it is run.
        if matches!(self.caller, Caller::Terminal) && self.snapshot.entry(&path).is_none() {
            path = paths::join(&self.project, written);
        }
        self.enter(std::slice::from_ref(&path));
        Ok(path)
    }

    /// Tells the user something beside the answer, once.
    pub fn note(&self, notice: String) {
        if !self.notices.borrow().contains(&notice) {
            self.notices.borrow_mut().push(notice);
        }
    }

    pub fn take_notices(&self) -> Vec<String> {
        self.notices.take()
    }

    /// Makes a plan in turn with other writers, proves it and writes it. A dry run answers with
    /// its diff.
    pub fn write(&self, mut plan: impl FnMut(&Snapshot) -> Result<Outcome>) -> Result<Answer> {
        let mut left = Vec::new();
        let mut proven = |snapshot: &Snapshot| {
            let mut outcome = plan(snapshot)?;
            let had_changes = !outcome.plan.is_empty();
            self.bounds.admit(snapshot, &outcome.plan)?;
            left = prove(snapshot, &self.bounds.project, &mut outcome.plan)?;
            if had_changes && outcome.plan.is_empty() {
                self.note("No file had to change.".to_owned());
            }
            Ok(outcome)
        };
        let (mut outcome, receipt) = if self.dry_run {
            (proven(&self.snapshot)?, None)
        } else {
            let outcome = write::write(&self.snapshot, &self.bounds, proven)?;
            let receipt = self.bounds.receipt(&outcome.plan);
            (outcome, receipt)
        };
        let notice = Leftover::notice(&left, self.caller.most_listed());
        let text = if self.dry_run && !outcome.plan.is_empty() {
            notice.into_iter().for_each(|it| self.note(it));
            preview::describe(&self.snapshot, &self.bounds, &outcome.plan, self.base())?
        } else {
            outcome.message.extend(notice.map(|it| format!("\n{it}")));
            outcome.message.clone()
        };
        Ok(Answer { written: Some(Written { outcome, receipt }), left, ..Answer::of(text) })
    }
}
