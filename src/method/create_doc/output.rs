//! Where a new document goes: where its template says, unless the project has moved that place.

use std::fmt;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::Loaded;
use crate::documents::render::{Values, slots, writes_yaml};
use crate::documents::template;
use crate::project::{Homes, Snapshot, paths};
use crate::write;

/// The error for an output path with placeholders that nothing fills.
#[derive(Debug)]
pub struct NeedsValues {
    pattern: String,
    pub keys: Vec<String>,
    /// An output for a caller that cannot ask: each placeholder's name stands for its value.
    pub draft: Utf8PathBuf,
}

impl fmt::Display for NeedsValues {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let options: Vec<_> = self.keys.iter().map(|key| format!("--set {key}=...")).collect();
        let (pattern, options) = (&self.pattern, options.join(" "));
        write!(out, "the template writes to {pattern}; give {options}, or name a file with -o")
    }
}

impl std::error::Error for NeedsValues {}

pub fn path(
    snapshot: &Snapshot,
    template: &Loaded,
    values: &Values,
    project: &Utf8Path,
) -> Result<Utf8PathBuf> {
    let homes = snapshot.get::<Homes>(project);
    let named = template::output_path(&template.source.text, &template.facts);
    let story = if named.is_none() { story_pattern(template) } else { None };
    let is_tracker_key = story.is_some() && !template.has_markup;
    let written = named.or(story).unwrap_or_else(|| unnamed(template));
    let pattern = configured(&written, template, &homes, values, project).unwrap_or(written);
    let (filled, keys) = values.fill_path(&pattern);
    let mut path = paths::join(project, filled);
    if is_tracker_key && keys.is_empty() {
        let name = path.file_stem().unwrap_or_default().replace(['\'', '’'], "").to_lowercase();
        let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        path.set_file_name(words.collect::<Vec<_>>().join("-") + ".md");
    }
    write::ensure_inside(project, &path).context("cannot use the template's output path")?;
    if keys.is_empty() { Ok(path) } else { Err(NeedsValues { pattern, keys, draft: path }.into()) }
}

/// The name that BMad's own workflows give a story, with the placeholders of the template's title.
fn story_pattern(template: &Loaded) -> Option<String> {
    let text = &template.source.text;
    let title = template.facts.markdown.headings(text).first().map_or("", |it| &text[it.content]);
    let keys: Vec<_> = slots(title).map(|(_, key)| key).collect();
    let (epic, story, title) = match keys[..] {
        [epic, story, ref rest @ ..] if title.starts_with("Story {") && title.contains("}.{") => {
            (epic, story, rest.first().copied().unwrap_or("story_title"))
        }
        _ if template.short_name == "story" => ("epic_num", "story_num", "story_title"),
        _ => return None,
    };
    let [epic, story, title] = [epic, story, title].map(|key| ["{{", key, "}}"].concat());
    Some(if template.has_markup {
        format!("docs/stories/{epic}.{story}.story.md")
    } else {
        format!("docs/stories/{epic}-{story}-{title}.md")
    })
}

/// The place for any other template that names none.
fn unnamed(template: &Loaded) -> String {
    let folder = if template.has_markup { "docs" } else { "{{planning_artifacts}}" };
    let extension = if writes_yaml(template.facts.root()) { "yaml" } else { "md" };
    format!("{folder}/{}.{extension}", template.short_name)
}

/// Templates name BMad's default places, and agents look in the configured ones.
fn configured(
    written: &str,
    template: &Loaded,
    homes: &Homes,
    values: &Values,
    project: &Utf8Path,
) -> Option<String> {
    let within =
        |home: &Utf8PathBuf, rest: &str| format!("{}/{rest}", paths::relative(home, project));
    let in_docs = written.trim_start_matches("./").strip_prefix("docs/")?;
    match in_docs.split_once('/') {
        Some(("stories", rest)) => {
            Some(within(homes.stories.as_ref().or(homes.implementation.as_ref())?, rest))
        }
        Some(("qa", rest)) => Some(within(homes.quality.as_ref()?, rest)),
        Some(_) => None,
        // `docs/prd.md` is `prdFile`, and so on.
        None => match values.get(&format!("{}File", in_docs.strip_suffix(".md")?)) {
            Some(file) if file.ends_with(".md") => Some(file.to_owned()),
            _ if template.path.is_none() => Some(within(homes.planning.as_ref()?, in_docs)),
            _ => None,
        },
    }
}
