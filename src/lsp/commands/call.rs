//! What a command is, and what each one is given.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::ide::file_uri::path_of;
use crate::lsp::workspace::Workspace;
use crate::project::{Snapshot, paths};
use crate::write::Outcome;

pub struct Command {
    pub name: &'static str,
    pub run: Run,
}

pub enum Run {
    Answers(fn(&Call) -> Result<Value>),
    /// It gives a plan, which the server then writes and reports.
    Writes(fn(&Call) -> Result<Outcome>),
}

pub struct Call<'a> {
    pub workspace: &'a Workspace,
    pub snapshot: &'a Snapshot,
    /// The file or folder that `uri` names, else the first folder of the workspace.
    pub path: Utf8PathBuf,
    /// `path`, or the folder that holds it.
    pub folder: Utf8PathBuf,
    pub project: Utf8PathBuf,
    pub output: Option<Utf8PathBuf>,
    pub force: bool,
    name: &'static str,
    argument: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Common {
    uri: Option<String>,
    output: Option<String>,
    force: bool,
}

impl<'a> Call<'a> {
    /// Every command takes one object, or just a URI.
    pub fn new(
        workspace: &'a Workspace,
        name: &'static str,
        argument: Option<Value>,
    ) -> Result<Self> {
        let argument = match argument {
            Some(Value::String(uri)) => json!({ "uri": uri }),
            other => other.unwrap_or_else(|| json!({})),
        };
        let Common { uri, output, force } = parse(name, &argument)?;
        let path = match &uri {
            Some(uri) => path_of(uri).with_context(|| format!("{uri} is not a file on disk"))?,
            None => {
                workspace.folders.first().with_context(|| format!("{name} needs a `uri`"))?.clone()
            }
        };
        let snapshot = &workspace.snapshot;
        let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) }.to_owned();
        let project = snapshot.project_of(&folder).unwrap_or_else(|| folder.clone());
        let output = output.map(|it| path_of(&it).unwrap_or_else(|| paths::join(&project, it)));
        Ok(Self { workspace, snapshot, path, folder, project, output, force, name, argument })
    }

    /// The command's own fields of the argument.
    pub fn options<T: DeserializeOwned>(&self) -> Result<T> {
        parse(self.name, &self.argument)
    }
}

fn parse<T: DeserializeOwned>(name: &str, argument: &Value) -> Result<T> {
    T::deserialize(argument).with_context(|| format!("bad argument for {name}"))
}
