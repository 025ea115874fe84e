//! create-doc from an editor, where the values in a file's name are asked for or worked out.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use crate::method::create_doc;
use crate::method::create_doc::{NeedsValues, Request};
use crate::project::Snapshot;
use crate::sprint;
use crate::write::Outcome;

/// The error for a client that can ask its user, and then try again with the answers.
#[derive(Debug)]
pub struct Questions(pub Vec<Question>);

#[derive(Debug, Serialize)]
pub struct Question {
    key: String,
    suggestion: Option<String>,
}

impl fmt::Display for Questions {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let keys: Vec<_> = self.0.iter().map(|it| it.key.as_str()).collect();
        write!(out, "the file's name needs {}", keys.join(", "))
    }
}

impl std::error::Error for Questions {}

pub fn create_doc(snapshot: &Snapshot, mut request: Request, can_ask: bool) -> Result<Outcome> {
    let needed: NeedsValues = match create_doc::plan(snapshot, &request) {
        Err(error) => error.downcast()?,
        planned => return planned,
    };
    let story = likely_story(snapshot, &request, needed.draft.extension() != Some("md"));
    let ask =
        |key: String| Question { suggestion: story.as_ref().and_then(|it| it.value(&key)), key };
    let questions: Vec<_> = needed.keys.into_iter().map(ask).collect();
    if can_ask {
        return Err(Questions(questions).into());
    }
    request.values.extend(questions.into_iter().filter_map(|it| Some((it.key, it.suggestion?))));
    create_doc::plan(snapshot, &request)
        .or_else(|error| draft(snapshot, request, error.downcast()?))
}

/// What nobody can be asked for stands in the name as its key.
fn draft(snapshot: &Snapshot, request: Request, needed: NeedsValues) -> Result<Outcome> {
    let mut outcome =
        create_doc::plan(snapshot, &Request { output: Some(needed.draft), ..request })?;
    outcome.message += &format!(". Rename it, with a value for {}", needed.keys.join(" and "));
    Ok(outcome)
}

struct Story {
    id: String,
    title: String,
}

/// A gate is for a story that is written, and a new story is the next one that is not.
fn likely_story(snapshot: &Snapshot, request: &Request, is_gate: bool) -> Option<Story> {
    let epics = sprint::status(snapshot, &request.folder, Default::default())
        .map(|it| it.epics)
        .unwrap_or_default();
    let mut stories: Vec<_> = epics.into_iter().flat_map(|epic| epic.stories).collect();
    // Numbers that the user gave narrow the choice.
    for (key, given) in &request.values {
        stories.retain(|it| number_in(&it.id, key).is_none_or(|own| own == given));
    }
    let last_written = stories.iter().rposition(|it| it.file.is_some());
    let chosen = if is_gate {
        stories.iter().find(|it| it.status == "review").or_else(|| stories.get(last_written?))
    } else {
        let unwritten = &stories[last_written.map_or(0, |at| at + 1)..];
        unwritten.iter().find(|it| it.status == "backlog")
    };
    match (chosen, stories.last()) {
        (Some(story), _) => Some(Story { id: story.id.clone(), title: story.title.clone() }),
        (None, Some(last)) if !is_gate => {
            let (epic, number) = last.id.split_once('.')?;
            let number: u32 = number.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()?;
            Some(Story { id: format!("{epic}.{}", number.checked_add(1)?), title: String::new() })
        }
        (None, _) => Some(Story { id: "1.1".to_owned(), title: String::new() }),
    }
}

/// The part of a story's id that a key such as `epic_num` or `storyNumber` stands for.
fn number_in<'a>(id: &'a str, key: &str) -> Option<&'a str> {
    let (key, (epic, story)) = (key.to_lowercase(), id.split_once('.')?);
    let is_number = key.contains("num");
    if key.starts_with("epic") && (is_number || key.ends_with("id") || key == "epic") {
        Some(epic)
    } else if key.starts_with("story") && (is_number || key == "story") {
        Some(story)
    } else {
        (key.starts_with("story") && key.ends_with("id")).then_some(id)
    }
}

impl Story {
    fn value(&self, key: &str) -> Option<String> {
        if let Some(number) = number_in(&self.id, key) {
            return Some(number.to_owned());
        }
        let key = key.to_lowercase();
        if self.title.is_empty() || key.starts_with("epic") {
            None
        } else if key.contains("slug") {
            let words = self.title.split(|it: char| !it.is_alphanumeric());
            Some(words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-").to_lowercase())
        } else {
            (key.contains("story") && key.contains("title")).then(|| self.title.clone())
        }
    }
}
