//! Renders a template into the skeleton of a document: all that takes no judgement.

mod catalog;
mod markdown;
mod output;
mod pieces;
mod project_values;
mod renderer;
mod sections;
#[cfg(test)]
mod tests;
mod values;
mod yaml_text;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use self::catalog::Loaded;
pub use self::catalog::{Shelf, Template, is_template, templates};
pub use self::output::NeedsValues;
use self::renderer::Renderer;
use self::values::Values;
use super::shard;
use crate::project::{NewFile, Plan, Snapshot, paths};
use crate::syntax::{Format, lines};
use crate::write;
use crate::write::{Outcome, WouldOverwrite};

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A name or a path.
    pub template: String,
    /// Any folder in the project. Relative paths start here.
    pub folder: Utf8PathBuf,
    pub output: Option<Utf8PathBuf>,
    pub values: Vec<(String, String)>,
    /// Whether instructions stay, as comments.
    pub guidance: bool,
    pub force: bool,
}

/// The text of a template of the project or the starter.
pub fn template_text(snapshot: &Snapshot, folder: &Utf8Path, name: &str) -> Result<String> {
    let template = catalog::load(snapshot, folder, name)?;
    if let Some(path) = template.path.as_ref().filter(|path| !is_template(snapshot, path)) {
        write::ensure_inside(&catalog::project_of(snapshot, folder), path)?;
    }
    Ok(template.source.text.clone())
}

pub fn plan(snapshot: &Snapshot, request: &Request) -> Result<Outcome> {
    let template = catalog::load(snapshot, &request.folder, &request.template)?;
    let project = catalog::project_of(snapshot, &request.folder);
    let values = Values::new(&request.values, project_values::of(snapshot, &project));
    let mut renderer = Renderer::new(values, request.guidance);
    let text = render(&template, &mut renderer)
        .with_context(|| format!("cannot render {}", request.template))?;
    let path = match &request.output {
        Some(output) => paths::join(&request.folder, output),
        None => output::path(snapshot, &template, &renderer.values, &project)?,
    };

    let shown = paths::relative(&path, &project);
    if template.path.as_ref() == Some(&path) {
        bail!("{shown} is the template itself; name another file with -o");
    }
    if shard::is_saved(snapshot, &path) && !request.force {
        return Err(WouldOverwrite(format!("{shown} already exists")).into());
    }
    let mut message = format!("Wrote {shown}");
    if let Some(problem) =
        template.facts.markup.problems.iter().find(|it| template.has_markup && !it.in_code)
    {
        let line = template.source.lines().line_of(problem.span.start) + 1;
        message += &format!(". Check the result: line {line} of the template has faulty markup");
    }
    let unused = renderer.values.unused();
    if !unused.is_empty() {
        message += &format!(". The template had no use for: {}", unused.join(", "));
    }
    let file = NewFile { overwrite: request.force, ..NewFile::new(path.clone(), text) };
    let confined_to = request.output.is_none().then_some(project);
    let plan = Plan { creates: vec![file], confined_to, ..Plan::default() };
    Ok(Outcome { plan, message, show: Some(path) })
}

fn render(template: &Loaded, renderer: &mut Renderer) -> Result<String> {
    let written = &template.source.text;
    let text = match template.format {
        Format::Yaml => {
            let data = template.facts.data.as_ref();
            if let Some(error) = data.and_then(|tree| tree.error.as_ref()) {
                let line = template.source.lines().line_of(error.span.start) + 1;
                bail!("line {line} is not valid YAML: {}", error.message);
            }
            sections::render(written, template.facts.root(), renderer)?
        }
        _ => markdown::render(&written.replace("\r\n", "\n"), template.has_markup, renderer)?,
    };
    let text = text.replace("\r\n", "\n");
    Ok(format!("{}\n", text.trim_end().trim_start_matches('\n'))
        .replace('\n', lines::ending(written)))
}
