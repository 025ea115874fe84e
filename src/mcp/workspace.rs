//! The project as one call sees it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;

use crate::dialects;
use crate::project::{Document, ProjectPath, Snapshot, checkouts, paths};
use crate::write;
use crate::write::{Bounds, Outcome, preview};

pub struct Workspace {
    /// It reads no file outside `project`.
    pub snapshot: Snapshot,
    /// The project that the server was started in, else that folder itself.
    pub project: Utf8PathBuf,
    /// Desktop clients start servers in `/` or the home folder, which nobody means as a project.
    /// Then `project` is a folder that does not exist, so that nothing is walked or read.
    is_adrift: bool,
    /// Where the call works: the project, or a folder in it.
    pub folder: Utf8PathBuf,
    /// Whether the call names no folder, though the repository has several worktrees.
    may_be_elsewhere: bool,
}

impl Workspace {
    pub fn open(folder: &Utf8Path) -> Self {
        let found = dialects::snapshot().project_of(folder);
        let is_home = std::env::home_dir().is_some_and(|home| home == folder.as_std_path());
        let is_adrift = found.is_none() && (is_home || folder.parent().is_none());
        let fallback = if is_adrift { folder.join(".no-project") } else { folder.to_owned() };
        let project = found.unwrap_or(fallback);
        Self {
            is_adrift,
            may_be_elsewhere: checkouts::around(&project).len() > 1,
            ..Self::at(project)
        }
    }

    fn at(project: Utf8PathBuf) -> Self {
        let (snapshot, folder) = (dialects::snapshot().confined(&project), project.clone());
        Self { snapshot, project, folder, is_adrift: false, may_be_elsewhere: false }
    }

    /// The same project in whichever worktree of its repository holds the folder `written`.
    pub fn in_folder(&self, written: &str) -> Result<Self> {
        let folder = paths::real_path(&ProjectPath::new(&self.project, written));
        let folder = folder.with_context(|| format!("there is no file or folder `{written}`"))?;
        let (all, real) = (checkouts::around(&self.project), paths::real_path(&self.project));
        let top = all.iter().filter(|top| folder.starts_with(top)).max();
        let Some(((top, own), real)) = top.zip(all.first()).zip(real) else {
            return Ok(Self { folder: self.path(written)?, ..Self::at(self.project.clone()) });
        };
        let project = paths::join(top, paths::relative(&real, own));
        let mut there = Self::at(if top == own { self.project.clone() } else { project.clone() });
        if !project.starts_with(&folder) {
            there.folder = there.path(&paths::relative(&folder, &project))?;
        }
        Ok(there)
    }

    /// A path that a client gave, which may not lead out of the project.
    pub fn path(&self, written: &str) -> Result<Utf8PathBuf> {
        ensure!(
            !self.is_adrift,
            "the server was not started in a project; start it as `callsheet mcp DIR`"
        );
        let path = ProjectPath::new(&self.project, written);
        let path = self.snapshot.respelt(&path);
        write::ensure_inside(&self.project, &path)?;
        Ok(path)
    }

    pub fn existing(&self, written: &str) -> Result<Utf8PathBuf> {
        let path = self.path(written)?;
        ensure!(self.snapshot.entry(&path).is_some(), "there is no file or folder `{written}`");
        Ok(path)
    }

    pub fn optional(&self, written: Option<String>) -> Result<Option<Utf8PathBuf>> {
        written.map(|written| self.path(&written)).transpose()
    }

    pub fn document(&self, written: &str) -> Result<Arc<Document>> {
        let document = self.snapshot.document(&self.existing(written)?);
        document.with_context(|| format!("`{written}` is not a BMad document"))
    }

    pub fn relative(&self, path: &Utf8Path) -> String {
        paths::relative(path, &self.project)
    }

    /// Makes a plan in turn with other writers, writes it and reports it. `dry_run` describes it.
    pub fn write(
        &self,
        dry_run: bool,
        mut plan: impl FnMut(&Snapshot) -> Result<Outcome>,
    ) -> Result<Value> {
        let bounds = Bounds::new(&self.path(".")?);
        if dry_run {
            let outcome = plan(&self.snapshot)?;
            if outcome.plan.is_empty() {
                return Ok(outcome.message.into());
            }
            return Ok(
                preview::describe(&self.snapshot, &bounds, &outcome.plan, &self.project)?.into()
            );
        }
        let Outcome { plan, mut message, .. } =
            write::write(&mut self.snapshot.afresh(), &bounds, plan)?;
        message.extend(bounds.receipt(&plan).map(|receipt| format!("\n{receipt}")));
        if self.may_be_elsewhere {
            message += "\nThis repository has other worktrees. If you work in one, this went to the \
                wrong checkout: undo it there, and give your worktree as `folder`.";
        }
        Ok(message.into())
    }
}
