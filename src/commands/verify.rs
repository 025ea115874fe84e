//! `verify`, and its fix.

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Answer, Call, Caller, Command, Effect};
use crate::project::{Plan, Snapshot};
use crate::sprint;
use crate::sprint::store::Store;
use crate::sprint::verify::{self, Verification, selection};
use crate::write::Outcome;

/// Check a story's claims against git: its File List, its tasks and its review.
///
/// Run it before you hand a story in. It runs nothing, and does not judge whether the code works.
#[derive(Clone, clap::Args, Deserialize, JsonSchema)]
pub struct Verify {
    /// Ids such as `2.1`, or stories' files. By default, those in review or just finished.
    #[arg(value_name = "STORY")]
    #[serde(default)]
    stories: Vec<String>,
    /// Every story that is in review or done.
    #[arg(long, conflicts_with = "stories")]
    #[serde(default)]
    all: bool,
    /// The stories that went to review or done since this git revision.
    #[arg(long, value_name = "REV", conflicts_with_all = ["stories", "all"])]
    since: Option<String>,
    /// The tracker's file, where the project has several.
    #[arg(long, value_name = "FILE")]
    tracker: Option<String>,
    /// How to show the answer.
    #[arg(long, value_enum, default_value_t)]
    #[serde(default)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Format {
    #[default]
    Text,
    Json,
    Github,
    Markdown,
}

impl Command for Verify {
    fn run(mut self, call: &mut Call) -> Result<Answer> {
        let place = self.place(call)?;
        let stories = self.verify(&call.snapshot, &place)?;
        let has_faults = stories.iter().any(Verification::has_failed);
        let text = match self.format {
            Format::Json => None,
            Format::Github => Some(verify::github::render(&stories, call.base())),
            Format::Markdown => Some(verify::markdown::render(&stories)),
            // A title must not steer the terminal.
            Format::Text => Some(
                verify::text::render(&stories).replace(|c: char| c.is_control() && c != '\n', " "),
            ),
        };
        let json = match (&call.caller, &text) {
            (Caller::Agent, Some(text)) => json!(text),
            _ => {
                json!({ "stories": stories, "summary": verify::text::summary(&stories), "note": verify::LIMIT })
            }
        };
        Ok(Answer { text, has_faults, ..Answer::of(json) })
    }
}

impl Verify {
    /// Where to look for the sprint. A story that is named by its file is then named by its path.
    fn place(&mut self, call: &mut Call) -> Result<Utf8PathBuf> {
        let mut place = call.tracker(self.tracker.as_deref())?;
        for story in self.stories.iter_mut().filter(|story| story.ends_with(".md")) {
            let path = call.path(story)?;
            if call.snapshot.is_file(&path) {
                call.enter(std::slice::from_ref(&path));
                place = sprint::place_of(&call.snapshot, &path);
                *story = path.into();
            }
        }
        Ok(place)
    }

    fn verify(&self, snapshot: &Snapshot, place: &Utf8PathBuf) -> Result<Vec<Verification>> {
        let main = Store::at(snapshot, place)?;
        let is_one_sprint = self.tracker.is_some() || !self.stories.is_empty();
        let stores = if is_one_sprint { vec![main] } else { Store::live(snapshot, &main.project) };
        let mut verifications = Vec::new();
        for store in stores {
            let sprint = store.sprint(snapshot)?;
            let named = |name: &String| {
                let by_path =
                    sprint.stories.iter().position(|it| it.path().is_some_and(|path| path == name));
                let index = by_path.map_or_else(|| sprint.find_story(name), Ok)?;
                let story = &sprint.stories[index];
                ensure!(
                    story.file.is_some() || story.is_claimed(),
                    "story {} has no file, and so claims nothing",
                    story.id
                );
                Ok(index)
            };
            let wanted = match &self.since {
                _ if !self.stories.is_empty() => {
                    self.stories.iter().map(named).collect::<Result<_>>()?
                }
                _ if self.all => selection::claimed(&sprint),
                Some(revision) => selection::handed_in_since(snapshot, &store, &sprint, revision)
                    .with_context(|| {
                    format!("cannot tell which stories were handed in since `{revision}`")
                })?,
                None => selection::current(snapshot, &store, &sprint),
            };
            verifications.extend(verify::stories(snapshot, &store, &sprint, &wanted));
        }
        Ok(verifications)
    }
}

/// Add the files that git shows a story changed to its File List.
///
/// It keeps the list's style and notes. It never ticks a task or removes a claim.
#[derive(Deserialize, JsonSchema)]
pub struct FixFileList {
    #[serde(flatten)]
    pub of: Verify,
}

impl Command for FixFileList {
    const EFFECT: Effect = Effect::Adds;

    fn run(mut self, call: &mut Call) -> Result<Answer> {
        let place = self.of.place(call)?;
        call.write(|snapshot| {
            let (mut plan, mut lines) = (Plan::default(), Vec::new());
            for story in self.of.verify(snapshot, &place)? {
                match (story.path, story.fix, story.changes.unknown) {
                    (Some(path), Some((edits, count)), _) => {
                        edits.into_iter().for_each(|edit| plan.edit(&path, edit));
                        lines.push(format!(
                            "Added {} to the File List of story {}",
                            verify::counted(count, "file"),
                            story.id
                        ));
                    }
                    (_, _, Some(reason)) if !self.of.all => {
                        lines.push(format!(
                            "The changes of story {} were not found: {reason}",
                            story.id
                        ));
                    }
                    _ => {}
                }
            }
            let message = if lines.is_empty() {
                "No File List lacks a changed file".to_owned()
            } else {
                lines.join("\n")
            };
            Ok(Outcome { plan, message, show: None })
        })
    }
}

/// What fails of the claims of a story that has just been set to review or done.
pub fn failures_of(snapshot: &Snapshot, place: &Utf8PathBuf, id: &str) -> Option<String> {
    let store = Store::at(snapshot, place).ok()?;
    let sprint = store.sprint(snapshot).ok()?;
    let index = sprint.find_story(id).ok().filter(|&it| sprint.stories[it].is_claimed())?;
    let story = verify::stories(snapshot, &store, &sprint, &[index]).pop()?;
    story.has_failed().then(|| verify::text::failures(&story))
}
