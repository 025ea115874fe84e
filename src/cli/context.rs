//! What every command starts from, and how it prints.

use std::io::{self, Write};

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::project::{ProjectPath, Snapshot, paths};
use crate::write;
use crate::write::{Bounds, Outcome, preview};

pub enum Status {
    Success,
    FaultsFound,
}

pub struct Context {
    pub snapshot: Snapshot,
    /// The working directory.
    pub folder: Utf8PathBuf,
    pub bounds: Bounds,
}

impl Context {
    pub fn new() -> Result<Self> {
        let folder = std::env::current_dir().context("cannot find the working directory")?;
        let folder: Utf8PathBuf =
            folder.try_into().context("the working directory's name is not UTF-8")?;
        let snapshot = crate::dialects::snapshot();
        let folder = snapshot.respelt(&ProjectPath::new(&folder, "."));
        Ok(Self { snapshot, bounds: Bounds::new(&folder), folder })
    }

    /// Turns to the projects of `subjects`, and settles interrupted writes there unless `dry_run`.
    pub fn enter(&mut self, subjects: &[Utf8PathBuf], dry_run: bool) {
        let project_of = |subject: &Utf8PathBuf| {
            let folder =
                if subject.is_file() { subject.parent().unwrap_or(subject) } else { subject };
            let around = if folder.starts_with(&self.folder) { &self.folder } else { folder };
            self.snapshot.project_of(folder).unwrap_or_else(|| around.to_owned())
        };
        let mut projects: Vec<_> = subjects.iter().map(project_of).collect();
        if projects.is_empty() {
            projects.push(self.project());
        }
        projects.dedup();
        for project in &projects {
            let notices = if dry_run { write::pending(project) } else { write::recover(project) };
            notices.iter().for_each(|notice| note(notice));
        }
        self.bounds = Bounds::new(&projects[0]).with(projects.iter().cloned());
        self.snapshot = self.snapshot.guarding_links(projects);
    }

    /// Allows writing to a file or folder that the user named.
    pub fn allow(&mut self, output: Option<&Utf8Path>) {
        self.bounds = self.bounds.clone().with(output.map(|it| self.absolute(it)));
    }

    pub fn absolute(&self, path: &Utf8Path) -> Utf8PathBuf {
        self.snapshot.respelt(&ProjectPath::new(&self.folder, path))
    }

    pub fn relative(&self, path: &Utf8Path) -> String {
        paths::relative(path, &self.folder)
    }

    /// The project that the working directory is in, else the working directory.
    pub fn project(&self) -> Utf8PathBuf {
        self.snapshot.project_of(&self.folder).unwrap_or_else(|| self.folder.clone())
    }

    /// Writes these very bytes to standard output.
    pub fn print(&self, output: impl AsRef<[u8]>) -> Result<Status> {
        print_to(io::stdout().lock(), output.as_ref())
    }

    /// Like `print`, but colours are dropped unless the terminal and `NO_COLOR` allow them.
    pub fn print_styled(&self, output: &str) -> Result<Status> {
        match anstream::AutoStream::choice(&io::stdout()) {
            anstream::ColorChoice::Never => {
                self.print(anstream::adapter::strip_str(output).to_string())
            }
            _ => print_to(anstream::stdout().lock(), output.as_bytes()),
        }
    }

    /// Makes a plan in turn with other writers, writes it and reports it. `dry_run` only prints it.
    pub fn write(
        &self,
        dry_run: bool,
        mut plan: impl FnMut(&Snapshot) -> Result<Outcome>,
    ) -> Result<Status> {
        let (outcome, receipt) = if dry_run {
            let mut outcome = plan(&self.snapshot)?;
            if !outcome.plan.is_empty() {
                outcome.message =
                    preview::describe(&self.snapshot, &self.bounds, &outcome.plan, &self.folder)?;
            }
            (outcome, None)
        } else {
            let outcome = write::write(&mut self.snapshot.afresh(), &self.bounds, plan)?;
            let receipt = self.bounds.receipt(&outcome.plan);
            (outcome, receipt)
        };
        let report = outcome.message;
        self.print(if report.ends_with('\n') { report } else { report + "\n" })?;
        receipt.inspect(|receipt| note(receipt));
        Ok(Status::Success)
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn print_to(mut out: impl Write, bytes: &[u8]) -> Result<Status> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(error).context("cannot write the output")
        }
        _ => Ok(Status::Success),
    }
}

/// A line on standard error, which may be closed.
pub fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
