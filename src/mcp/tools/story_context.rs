use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::call::{Call, Effect};
use super::size;
use crate::mcp::workspace::Workspace;
use crate::sprint::context::{Form, of_story};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StoryContext {
    /// The story, such as `2.1`. By default the next one.
    id: Option<String>,
    /// The least useful parts are cut, and named, to stay within this. At most 28000.
    max_bytes: Option<usize>,
    /// The tracker's file, where the project has several.
    tracker: Option<String>,
}

impl Call for StoryContext {
    const NAME: &str = "story_context";
    const DESCRIPTION: &str = "Get what is needed to draft, build or review one story: the story, \
        its epic's goal, its requirements, the sections it cites, the always-loaded files, its \
        prerequisites and the notes of the story before. Call it instead of reading whole plans.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let place = workspace.path(self.tracker.as_deref().unwrap_or("."))?;
        let max_bytes = self.max_bytes.unwrap_or(usize::MAX).min(size::MAX_BYTES);
        let id = self.id.as_deref();
        Ok(of_story(&workspace.snapshot, &place, id, Form::Markdown, max_bytes)?.into())
    }
}
