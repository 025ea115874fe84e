//! Starts a document from one of the project's templates, where its agents will look for it.

mod catalog;
mod output;
mod project_values;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

pub use self::catalog::{Template, is_template, templates};
pub use self::output::NeedsValues;
use crate::documents::render::{Renderer, Values, render};
use crate::documents::shard;
use crate::project::{NewFile, Plan, Snapshot, paths};
use crate::write::{self, Outcome, WouldOverwrite};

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
    let text = render(
        &template.source,
        template.format,
        &template.facts,
        template.has_markup,
        &mut renderer,
    )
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
    let plan = Plan { creates: vec![file], ..Plan::default() };
    Ok(Outcome { plan, message, show: Some(path) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_path_that_lacks_values_offers_a_draft() {
        let project = Fixture::new("");
        let request = Request {
            template: "story".into(),
            folder: project.root.clone(),
            ..Request::default()
        };
        let error =
            plan(&project.snapshot, &request).unwrap_err().downcast::<NeedsValues>().unwrap();
        assert_eq!(
            project.relative(&error.draft),
            "docs/stories/epic_number.story_number.story.md"
        );
    }

    #[test]
    fn a_templates_text_comes_only_from_the_project() {
        let project =
            Fixture::new("=== notes.md\nmine\n=== app/.bmad-core/templates/a-tmpl.md\n# A\n");
        let text = |name| template_text(&project.snapshot, &project.root.join("app"), name);
        assert_eq!(text("a").unwrap(), "# A\n");
        assert!(text("../notes.md").unwrap_err().to_string().contains("outside the project"));
    }
}
