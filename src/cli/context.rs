//! What every command starts from, and how it prints.

use std::io::{self, Write};
use std::ops::{Deref, DerefMut};

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;
use serde_json::Value;

use crate::commands::{Answer, Call, Caller, Command, Held};
use crate::project::ProjectPath;
use crate::syntax::encoding;

pub enum Status {
    Success,
    FaultsFound,
}

/// A call from the working directory.
pub struct Context(Call<'static>);

impl Deref for Context {
    type Target = Call<'static>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Context {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Context {
    pub fn new() -> Result<Self> {
        let folder = std::env::current_dir().context("cannot find the working directory")?;
        let folder: Utf8PathBuf =
            folder.try_into().context("the working directory's name is not UTF-8")?;
        let snapshot = crate::dialects::snapshot();
        let folder = snapshot.with_disk_case(&ProjectPath::new(&folder, "."));
        Ok(Self(Call::new(Held::Own(Box::new(snapshot)), Caller::Terminal, folder)))
    }

    /// Settles any interrupted write in the working directory's project, unless `dry_run`.
    pub fn begin(&mut self, dry_run: bool) {
        self.dry_run = dry_run;
        self.0.enter(std::slice::from_ref(&self.0.folder.clone()));
    }

    pub fn run(&mut self, command: impl Command, dry_run: bool) -> Result<Status> {
        self.begin(dry_run);
        let answer = command.run(self)?;
        self.show(answer)
    }

    /// Prints an answer as text or, if it has none, as JSON.
    pub fn show(&self, answer: Answer) -> Result<Status> {
        let mut text = match (answer.text, answer.json) {
            (Some(text), _) | (None, Value::String(text)) => text,
            (None, json) => format!("{json:#}\n"),
        };
        if answer.written.is_some() && !text.ends_with('\n') {
            text.push('\n');
        }
        self.print(encoding::encode(&text, answer.encoding).context("the text is not UTF-8")?)?;
        answer.written.and_then(|it| it.receipt).into_iter().for_each(|it| self.note(it));
        Ok(if answer.has_faults { Status::FaultsFound } else { Status::Success })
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
