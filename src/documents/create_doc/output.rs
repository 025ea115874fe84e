//! Where a new document goes: where its template says, unless the project has moved that place.

use std::fmt;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::Loaded;
use super::sections;
use super::values::Values;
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
    let written = template::output_path(&template.source.text, &template.facts)
        .unwrap_or_else(|| unnamed(template));
    let pattern = configured(&written, template, &homes, values, project).unwrap_or(written);
    let (filled, keys) = values.fill_path(&pattern);
    let path = paths::join(project, filled);
    write::ensure_inside(project, &path).context("cannot use the template's output path")?;
    if keys.is_empty() { Ok(path) } else { Err(NeedsValues { pattern, keys, draft: path }.into()) }
}

/// The place for a template that names none.
fn unnamed(template: &Loaded) -> String {
    let folder = match template.short_name.as_str() {
        "story" => "docs/stories",
        _ if template.has_markup => "docs",
        _ => "{{planning_artifacts}}",
    };
    let extension = if sections::writes_yaml(template.facts.root()) { "yaml" } else { "md" };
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
