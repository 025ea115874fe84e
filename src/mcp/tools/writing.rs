//! The tools that write. None leaves the project, or overwrites without `force`.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Effect};
use crate::actions::{Outcome, shard};
use crate::bmad::artifacts::actions::sprint;
use crate::bmad::common::{configuration, create_doc};
use crate::mcp::memlog;
use crate::mcp::workspace::Workspace;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateDoc {
    /// A template's name, such as `prd`, or its path.
    template: String,
    /// Where to write. Leave it out for the path that the template gives.
    output: Option<String>,
    /// Text for the template's placeholders, by name.
    #[serde(default)]
    values: BTreeMap<String, String>,
    /// Keep the template's directions as HTML comments.
    #[serde(default)]
    guidance: bool,
    /// Replace the file if it exists.
    #[serde(default)]
    force: bool,
    /// Describe the change and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for CreateDoc {
    const NAME: &str = "create_doc";
    const DESCRIPTION: &str =
        "Write the skeleton of a document from a template, ready to be filled in.";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let request = create_doc::Request {
            template: self.template,
            folder: workspace.path(".")?,
            output: workspace.optional(self.output)?,
            values: self.values.into_iter().collect(),
            guidance: self.guidance,
            force: self.force,
        };
        workspace.finish(create_doc::plan(&workspace.snapshot, &request)?, self.dry_run)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShardDoc {
    /// The Markdown file to split. It stays.
    path: String,
    /// The folder for the shards. Leave it out for the configured one.
    output: Option<String>,
    /// Replace shards that were edited.
    #[serde(default)]
    force: bool,
    /// Describe the change and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for ShardDoc {
    const NAME: &str = "shard_doc";
    const DESCRIPTION: &str = "Split a document into one file per level-2 heading, with an index.";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (file, folder) = (workspace.existing(&self.path)?, workspace.optional(self.output)?);
        let outcome = shard::plan(&workspace.snapshot, &file, folder.as_deref(), self.force)?;
        workspace.finish(outcome, self.dry_run)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssembleDoc {
    /// The folder of shards.
    path: String,
    /// The file to write. Leave it out to get the text and write nothing.
    output: Option<String>,
    /// Replace the file if it exists.
    #[serde(default)]
    force: bool,
    /// Describe the change and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for AssembleDoc {
    const NAME: &str = "assemble_doc";
    const DESCRIPTION: &str = "Join a folder of shards into one document.";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (snapshot, folder) = (&workspace.snapshot, workspace.existing(&self.path)?);
        match workspace.optional(self.output)? {
            Some(file) => {
                let outcome = shard::assemble_plan(snapshot, &folder, Some(&file), self.force)?;
                workspace.finish(outcome, self.dry_run)
            }
            None => {
                let assembled = shard::assemble(snapshot, &folder)?;
                Ok(match assembled.warning() {
                    Some(warning) => json!({ "warning": warning, "text": assembled.text }),
                    None => assembled.text.into(),
                })
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SprintSync {
    /// Show the change as a diff and write nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Call for SprintSync {
    const NAME: &str = "sprint_sync";
    const DESCRIPTION: &str =
        "Create the sprint tracker, or bring it in line with the epics and story files.";
    const EFFECT: Effect = Effect::Replaces;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        workspace.finish(sprint::sync(&workspace.snapshot, &workspace.path(".")?)?, self.dry_run)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AppendMemlog {
    /// One short line to remember.
    text: String,
    /// The party's id. Leave it out for the default party.
    party: Option<String>,
    /// Such as `dynamic`, `moment`, `callback` or `outcome`.
    #[serde(rename = "type")]
    kind: Option<String>,
    /// The member whose memory it is.
    by: Option<String>,
}

impl Call for AppendMemlog {
    const NAME: &str = "append_memlog";
    const DESCRIPTION: &str = "Add one entry to the memory of a v6 party whose memory is on.";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let entry = memlog::entry(&self.text, self.kind.as_deref(), self.by.as_deref())?;
        let path = configuration::of(&workspace.snapshot)?.party_memlog(
            &workspace.snapshot,
            &workspace.path(".")?,
            self.party.as_deref(),
        )?;
        let path = workspace.path(path.context("memory is off for this party")?.as_str())?;
        let now = jiff::ZonedDateTime::now().strftime("%Y-%m-%dT%H:%M").to_string();
        let plan = memlog::append(&workspace.snapshot, &path, &entry, &now)?;
        let message = format!("Appended to {}", workspace.relative(&path));
        workspace.finish(Outcome { plan, message, show: None }, false)
    }
}
