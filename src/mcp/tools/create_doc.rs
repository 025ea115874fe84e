use std::collections::BTreeMap;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use crate::mcp::workspace::Workspace;
use crate::method::create_doc;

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
        workspace.write(self.dry_run, |snapshot| create_doc::plan(snapshot, &request))
    }
}
