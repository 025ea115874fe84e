//! The files of a new agent, task, skill, pack or module, while a generation plans them.

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use crate::project::{Edit, NewFile, Plan, Snapshot, paths};
use crate::syntax::lines;

#[derive(Serialize)]
pub struct Creatable {
    pub name: &'static str,
    pub description: &'static str,
    /// Whether it can be a project of its own.
    #[serde(skip)]
    pub stands_alone: bool,
    /// Adds the files, the one to edit first, and says what to do next.
    #[serde(skip)]
    pub write: fn(&mut Draft) -> Result<String>,
}

/// The files being planned.
pub struct Draft<'a> {
    pub snapshot: &'a Snapshot,
    /// Where the user is.
    pub folder: &'a Utf8Path,
    /// The project that `folder` is in, or else `folder`.
    pub project: Utf8PathBuf,
    pub name: &'a str,
    pub plan: Plan,
}

/// `template` with `@name@` and `@title@` filled in.
pub fn filled(template: &str, name: &str) -> String {
    let words = name.split('-').map(|it| it[..1].to_uppercase() + &it[1..]);
    let title = words.collect::<Vec<_>>().join(" ");
    template.replace("\r\n", "\n").replace("@name@", name).replace("@title@", &title)
}

impl Draft<'_> {
    pub fn shown(&self, path: &Utf8Path) -> String {
        paths::relative(path, &self.project)
    }

    /// Fails if there is anything at `path`.
    pub fn claim(&self, path: &Utf8Path) -> Result<()> {
        if self.snapshot.entry(path).is_some() {
            bail!("the name `{}` is taken by {}", self.name, self.shown(path));
        }
        Ok(())
    }

    pub fn create(&mut self, path: Utf8PathBuf, text: String) -> Result<()> {
        self.claim(&path)?;
        self.plan.creates.push(NewFile::new(path, text));
        Ok(())
    }

    /// The text of a file that is to be added to; empty if there is none.
    pub fn read(&self, path: &Utf8Path) -> Result<String> {
        if self.snapshot.entry(path).is_none() {
            return Ok(String::new());
        }
        let source = self
            .snapshot
            .source(path)
            .with_context(|| format!("cannot read {}", self.shown(path)))?;
        Ok(source.text.clone())
    }

    /// Adds whole lines at `offset`, with the file's line ends, and gives its new text.
    pub fn insert(&mut self, path: &Utf8Path, offset: usize, added: &str) -> Result<String> {
        if self.snapshot.entry(path).is_none() {
            self.create(path.to_owned(), added.trim_start().to_owned())?;
            return Ok(added.to_owned());
        }
        let text = self.read(path)?;
        let gap = if offset == 0 || text[..offset].ends_with('\n') { "" } else { "\n" };
        let added = format!("{gap}{added}").replace('\n', lines::ending(&text));
        self.plan.edit(path, Edit::insert(offset, &added));
        Ok([&text[..offset], &added, &text[offset..]].concat())
    }
}
