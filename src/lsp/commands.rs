//! `workspace/executeCommand`. The server writes files itself and then shows the result:
//! a file created through a workspace edit stays empty on disk in most editors.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{ExecuteCommandParams, MessageType, Range};

use super::convert::path_of;
use super::outbox::Outgoing;
use super::session::Session;
use crate::actions::{Outcome, shard, writer};
use crate::bmad::common::{bundler, configuration, create_doc};
use crate::features::graph::{self, render};
use crate::features::resources;
use crate::project::paths;

pub const CREATE_DOC: &str = "callsheet.createDoc";
pub const SHARD_DOC: &str = "callsheet.shardDoc";
pub const ASSEMBLE_DOC: &str = "callsheet.assembleDoc";
pub const BUNDLE: &str = "callsheet.bundle";
pub const APPLY_ACTION: &str = "callsheet.applyAction";
const TEMPLATES: &str = "callsheet.templates";
const GRAPH: &str = "callsheet.graph";
const RESOLVE: &str = "callsheet.resolve";
pub const ALL: [&str; 8] =
    [CREATE_DOC, SHARD_DOC, ASSEMBLE_DOC, BUNDLE, APPLY_ACTION, TEMPLATES, GRAPH, RESOLVE];

/// Every command takes one object, or just a URI.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Argument {
    uri: Option<String>,
    template: Option<String>,
    output: Option<String>,
    set: BTreeMap<String, String>,
    guidance: bool,
    force: bool,
    format: Option<String>,
    focus: bool,
    explain: bool,
    range: Range,
    title: String,
}

impl Session {
    pub fn execute_command(&mut self, params: ExecuteCommandParams) -> Result<Value> {
        let result = self.run_command(&params.command, params.arguments.into_iter().next());
        // Neovim and Helix only log a failed request.
        if let Some(error) = result.as_ref().err().filter(|_| !self.client.shows_references) {
            self.outbox.send(Outgoing::Message(MessageType::ERROR, format!("{error:#}")));
        }
        result
    }

    fn run_command(&mut self, command: &str, argument: Option<Value>) -> Result<Value> {
        let argument = match argument {
            Some(Value::String(uri)) => Argument { uri: Some(uri), ..Argument::default() },
            Some(object) => serde_json::from_value(object)
                .with_context(|| format!("bad argument for {command}"))?,
            None => Argument::default(),
        };
        let path = match &argument.uri {
            Some(uri) => path_of(uri).with_context(|| format!("{uri} is not a file on disk"))?,
            None => self
                .indexer
                .tops()
                .next()
                .with_context(|| format!("{command} needs a `uri`"))?
                .to_owned(),
        };
        let snapshot = &self.snapshot;
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path).to_owned();
        let project = snapshot.project_of(&folder).unwrap_or_else(|| folder.clone());
        let output = argument
            .output
            .as_deref()
            .map(|it| path_of(it).unwrap_or_else(|| paths::join(&project, it)));
        let force = argument.force;
        let outcome = match command {
            CREATE_DOC => {
                let template = argument.template.unwrap_or_else(|| path.to_string());
                let template = path_of(&template).map_or(template, Utf8PathBuf::into_string);
                let (values, guidance) = (argument.set.into_iter().collect(), argument.guidance);
                self.create_doc(create_doc::Request {
                    template,
                    folder,
                    output,
                    values,
                    guidance,
                    force,
                })?
            }
            SHARD_DOC => shard::plan(snapshot, &path, output.as_deref(), force)?,
            ASSEMBLE_DOC => shard::assemble_plan(snapshot, &folder, output.as_deref(), force)?,
            BUNDLE => {
                let (names, output) = (&[path.to_string()], output.as_deref());
                bundler::plan(
                    snapshot,
                    &bundler::Request { folder: &folder, names, output, force },
                )?
            }
            APPLY_ACTION => self.chosen_again(&path, &argument)?,
            TEMPLATES => {
                let describe = |it: create_doc::Template| json!({ "name": it.name, "summary": it.summary, "uri": it.path.and_then(|path| self.uri(&path)) });
                return Ok(create_doc::templates(snapshot, &folder)
                    .into_iter()
                    .map(describe)
                    .collect());
            }
            GRAPH => return self.graph(&project, &path, &argument),
            RESOLVE => {
                return configuration::of(snapshot)?.of_file(snapshot, &path, argument.explain);
            }
            _ => bail!("there is no command {command}"),
        };
        self.write(outcome)
    }

    /// A menu cannot ask for the values that an output path lacks, so the document gets a draft's name.
    fn create_doc(&self, request: create_doc::Request) -> Result<Outcome> {
        create_doc::plan(&self.snapshot, &request).or_else(|error| {
            let output = Some(error.downcast::<create_doc::NeedsValues>()?.draft);
            let project =
                self.snapshot.project_of(&request.folder).unwrap_or_else(|| request.folder.clone());
            let mut outcome =
                create_doc::plan(&self.snapshot, &create_doc::Request { output, ..request })?;
            outcome.plan.confined_to = Some(project);
            Ok(outcome)
        })
    }

    /// The action is worked out afresh, since files may have changed while the menu was open.
    fn chosen_again(&self, path: &Utf8Path, argument: &Argument) -> Result<Outcome> {
        let span = self.span(&*self.snapshot.source(path)?, argument.range);
        let choice =
            self.choices(path, span).into_iter().find(|it| it.offer.title == argument.title);
        let plan = choice
            .context("this action no longer applies")?
            .offer
            .plan
            .map_err(|reason| anyhow!(reason))?;
        let show = plan.creates.first().map(|file| file.path.clone());
        let message =
            format!("Wrote {}", show.as_deref().unwrap_or(path).file_name().unwrap_or_default());
        Ok(Outcome { plan, message, show })
    }

    fn write(&mut self, Outcome { plan, message, show }: Outcome) -> Result<Value> {
        writer::apply(&self.snapshot, &plan)?;
        let written = plan.creates.iter().map(|file| &file.path).chain(plan.edits.keys());
        let written: Vec<Utf8PathBuf> = written.cloned().collect();
        let moved = plan.moves.iter().flat_map(|it| [&it.from, &it.to]);
        // New folders are news to the snapshot too, and the next request must not wait for the watcher.
        let snapshot = &self.snapshot;
        let changed = written.iter().chain(moved).chain(&plan.deletes);
        let changed: Vec<_> = changed
            .flat_map(|path| path.ancestors().take_while(|it| !snapshot.is_folder(it)))
            .map(ToOwned::to_owned)
            .collect();
        self.disk_changes().replaced.extend(changed);
        self.outbox.send(Outgoing::Message(MessageType::INFO, message.clone()));
        if let Some(uri) = show.and_then(|path| self.uri(&path)) {
            self.outbox.send(Outgoing::Show(uri));
        }
        Ok(
            json!({ "message": message, "written": written.iter().map(|it| self.uri(it)).collect::<Vec<_>>() }),
        )
    }

    fn graph(&self, project: &Utf8Path, path: &Utf8Path, argument: &Argument) -> Result<Value> {
        let document = self.snapshot.document(path).filter(|_| argument.focus);
        let start =
            document.and_then(|it| resources::leading(&self.snapshot, &it)).map(|(_, lead)| [lead]);
        let graph = graph::build(&self.snapshot, project, start.as_ref().map(|start| &start[..]));
        Ok(match argument.format.as_deref().unwrap_or("json") {
            "json" => json!(graph),
            "mermaid" => render::mermaid(&graph).into(),
            "dot" => render::dot(&graph).into(),
            other => bail!("there is no format `{other}`; use json, mermaid or dot"),
        })
    }
}
