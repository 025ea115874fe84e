//! What every command starts from, and how it prints.

use std::io::{self, Write};

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::project::{ProjectPath, Snapshot, paths};
use crate::write;
use crate::write::{Outcome, preview};

pub enum Status {
    Success,
    FaultsFound,
}

pub struct Context {
    pub snapshot: Snapshot,
    /// The working directory.
    pub folder: Utf8PathBuf,
}

impl Context {
    pub fn new() -> Result<Self> {
        let folder = std::env::current_dir().context("cannot find the working directory")?;
        let folder: Utf8PathBuf =
            folder.try_into().context("the working directory's name is not UTF-8")?;
        let snapshot = crate::dialects::snapshot();
        let folder = snapshot.respelt(&ProjectPath::new(&folder, "."));
        // What was read may be changed by the recovery, so each command starts afresh.
        match write::recover(&folder) {
            Ok(notices) => notices.iter().for_each(|notice| note(notice)),
            Err(error) => note(&format!("callsheet: {error:#}")),
        }
        Ok(Self { snapshot: snapshot.afresh(), folder })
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
        let report = if dry_run {
            preview::of(&self.snapshot, &plan(&self.snapshot)?, &self.folder)?
        } else {
            write::write(&mut self.snapshot.afresh(), &self.project(), plan)?.message
        };
        self.print(if report.ends_with('\n') { report } else { report + "\n" })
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
