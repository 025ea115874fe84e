use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Call, Command};
use crate::sprint;

/// List the stories that changed a file, by git and by their lists.
///
/// Use it to learn why a source file is as it is.
#[derive(clap::Args, Deserialize, JsonSchema)]
pub struct StoriesOfFile {
    /// A source file, or a folder.
    path: String,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
}

impl Command for StoriesOfFile {
    fn run(self, call: &mut Call) -> Result<Answer> {
        let (tracker, path) = (call.tracker(self.tracker.as_deref())?, call.path(&self.path)?);
        let stories = sprint::stories_of_file(&call.snapshot, &tracker, &path)?;
        if call.is_in_editor() {
            let located = stories
                .iter()
                .map(|it| json!({ "id": it.id, "title": it.title, "uri": call.uri(&it.path) }));
            return Ok(Answer::of(Vec::from_iter(located)));
        }
        let lines = stories
            .iter()
            .map(|it| format!("{} {} ({})  {}\n", it.id, it.title, it.status, it.file));
        let text = if stories.is_empty() {
            format!("No story lists or changed {}.\n", self.path)
        } else {
            lines.collect()
        };
        Ok(Answer::of(stories).with_text(text))
    }
}
