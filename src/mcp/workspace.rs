//! The project as one call sees it.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;

use crate::dialects;
use crate::project::{Document, ProjectPath, Snapshot, paths};
use crate::write;
use crate::write::{Outcome, preview};

pub struct Workspace {
    /// It reads no file outside `project`.
    pub snapshot: Snapshot,
    /// The project that the server was started in, else that folder itself.
    pub project: Utf8PathBuf,
    /// Desktop clients start servers in `/` or the home folder, which nobody means as a project.
    /// Then `project` is a folder that does not exist, so that nothing is walked or read.
    is_adrift: bool,
    /// What became of a write that was interrupted before this call.
    pub notices: Vec<String>,
}

impl Workspace {
    pub fn open(folder: &Utf8Path) -> Self {
        let notices = write::recover(folder).unwrap_or_else(|error| vec![format!("{error:#}")]);
        let found = dialects::snapshot().project_of(folder);
        let is_home = std::env::home_dir().is_some_and(|home| home == folder.as_std_path());
        let is_adrift = found.is_none() && (is_home || folder.parent().is_none());
        let fallback = if is_adrift { folder.join(".no-project") } else { folder.to_owned() };
        let project = found.unwrap_or(fallback);
        Self { snapshot: dialects::snapshot().confined(&project), project, is_adrift, notices }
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
        let project = self.path(".")?;
        let mut confined = |snapshot: &Snapshot| {
            let mut outcome = plan(snapshot)?;
            outcome.plan.confined_to = Some(project.clone());
            Ok(outcome)
        };
        if dry_run {
            return Ok(preview::of(&self.snapshot, &confined(&self.snapshot)?, &project)?.into());
        }
        Ok(write::write(&mut self.snapshot.afresh(), &project, confined)?.message.into())
    }
}
