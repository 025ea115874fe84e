//! The tools that change nothing.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Call, Effect};
use crate::bmad::artifacts::actions::sprint;
use crate::bmad::common::configuration;
use crate::check::findings::Findings;
use crate::features::{navigation, resources};
use crate::mcp::queries;
use crate::mcp::workspace::Workspace;
use crate::project::{Document, Location};
use crate::syntax::lines::{self, Position, Unit};

/// More would crowd a model's context. The totals always count everything.
const MAX_ITEMS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// Files or folders. Leave it out for the whole project.
    #[serde(default)]
    paths: Vec<String>,
    /// Also report findings in files that are unchanged since their install.
    #[serde(default)]
    stock: bool,
}

impl Call for Check {
    const NAME: &str = "check";
    const DESCRIPTION: &str = "Find broken references, malformed markup, invalid configuration and \
        inconsistent plans in BMad documents. Call it after editing one.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let written = if self.paths.is_empty() { vec![".".to_owned()] } else { self.paths };
        let paths: Vec<_> =
            written.iter().map(|it| workspace.existing(it)).collect::<Result<_>>()?;
        let mut all = Findings::gather(&workspace.snapshot, &paths, &workspace.project, self.stock);
        let omitted = all.findings.len().saturating_sub(MAX_ITEMS);
        if omitted > 0 {
            all.findings.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
            all.findings.truncate(MAX_ITEMS);
        }
        let mut report = all.to_json();
        report["summary"]["omitted"] = omitted.into();
        Ok(report)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindReferences {
    /// An agent, task, template, skill or other resource, by name. Give this or `path`.
    name: Option<String>,
    /// A file. With `line` and `column`, whatever is named at that place in it.
    path: Option<String>,
    /// Counted from 1.
    line: Option<NonZeroUsize>,
    /// Counted from 1, in characters.
    column: Option<NonZeroUsize>,
}

impl Call for FindReferences {
    const NAME: &str = "find_references";
    const DESCRIPTION: &str = "List every place that refers to a resource, a file or a symbol. Call \
        it before renaming or removing one.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let snapshot = &workspace.snapshot;
        let mut found = Vec::new();
        if let Some((document, cursor)) =
            cursor(workspace, self.path.as_deref(), self.line, self.column)?
        {
            found = navigation::references(snapshot, &document, cursor, false);
        } else {
            for document in named(workspace, self.name, self.path)? {
                let uses = navigation::without_copies(
                    snapshot,
                    &document,
                    snapshot.uses_in_project(&document, &whole(&document)),
                )
                .into_iter();
                found.extend(uses.map(|it| Location {
                    path: it.document.path.clone(),
                    span: Some(it.reference.span),
                }));
            }
        }
        let references: Vec<_> =
            found.iter().take(MAX_ITEMS).map(|it| describe(workspace, it)).collect();
        Ok(json!({ "references": references, "total": found.len() }))
    }
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum Question {
    #[default]
    Reference,
    Config,
    Skill,
    Party,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    /// `reference`, the default: where a name leads. `config`, `skill` or `party`: that part of a v6 project with its overrides merged.
    #[serde(default)]
    what: Question,
    /// The name of a resource or a skill, or the id of a party.
    name: Option<String>,
    /// The file that holds the reference, with `line` and `column`.
    path: Option<String>,
    /// Counted from 1.
    line: Option<NonZeroUsize>,
    /// Counted from 1, in characters.
    column: Option<NonZeroUsize>,
    /// For `config` and `skill`: say which layer set each value.
    #[serde(default)]
    explain: bool,
}

impl Call for Resolve {
    const NAME: &str = "resolve";
    const DESCRIPTION: &str = "Find the file that a name or a reference leads to, or get a v6 \
        project's configuration, a skill's customization or a party's roster with all overrides merged.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        let (snapshot, project) = (&workspace.snapshot, &workspace.path(".")?);
        match self.what {
            Question::Config => {
                configuration::of(snapshot)?.central(snapshot, project, self.explain)
            }
            Question::Party => {
                configuration::of(snapshot)?.party(snapshot, project, self.name.as_deref())
            }
            Question::Skill => {
                let name = self.name.context("give the skill's `name`")?;
                configuration::of(snapshot)?.skill(snapshot, project, &name, self.explain)
            }
            Question::Reference => {
                let targets = match cursor(workspace, self.path.as_deref(), self.line, self.column)?
                {
                    Some((document, cursor)) => {
                        let found = navigation::definition(snapshot, &document, cursor);
                        vec![found.context("nothing at that place leads anywhere; `check` reports broken references")?.1]
                    }
                    None => {
                        named(workspace, self.name, self.path)?.iter().map(|it| whole(it)).collect()
                    }
                };
                Ok(
                    json!({ "targets": targets.iter().map(|it| describe(workspace, it)).collect::<Vec<_>>() }),
                )
            }
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SprintStatus {}

impl Call for SprintStatus {
    const NAME: &str = "sprint_status";
    const DESCRIPTION: &str =
        "Summarise the sprint tracker: the status of epics and stories, and what to do next.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, workspace: &Workspace) -> Result<Value> {
        Ok(serde_json::to_value(sprint::status(&workspace.snapshot, &workspace.path(".")?)?)?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GenerateSearchQueries {
    /// A research question, in English or Chinese for the best results.
    query: String,
}

impl Call for GenerateSearchQueries {
    const NAME: &str = "generate_search_queries";
    const DESCRIPTION: &str = "Turn a vague research question into a JSON array of 3 to 5 distinct \
        search phrases in the same language. It works by rule and searches nothing.";
    const EFFECT: Effect = Effect::ReadsOnly;

    fn run(self, _: &Workspace) -> Result<Value> {
        Ok(queries::generate(&self.query)?.into())
    }
}

/// The place that a path, a line and a column give; `None` if there is neither line nor column.
fn cursor(
    workspace: &Workspace,
    path: Option<&str>,
    line: Option<NonZeroUsize>,
    column: Option<NonZeroUsize>,
) -> Result<Option<(Arc<Document>, usize)>> {
    let (path, line, column) = match (path, line, column) {
        (_, None, None) => return Ok(None),
        (Some(path), Some(line), Some(column)) => (path, line.get() - 1, column.get() - 1),
        _ => bail!("give `path`, `line` and `column` together"),
    };
    let document = workspace.document(path)?;
    let (text, index) = (document.text(), document.source.lines());
    ensure!(line <= index.line_of(text.len()), "{path} has no line {}", line + 1);
    let offset = index.offset(text, Position { line, column }, Unit::Characters);
    Ok(Some((document, offset)))
}

fn named(
    workspace: &Workspace,
    name: Option<String>,
    path: Option<String>,
) -> Result<Vec<Arc<Document>>> {
    match (name, path) {
        (Some(name), None) => resources::named(&workspace.snapshot, &workspace.path(".")?, &name),
        (None, Some(path)) => Ok(vec![workspace.document(&path)?]),
        _ => bail!("give either `name` or `path`"),
    }
}

fn whole(document: &Document) -> Location {
    Location { path: document.path.clone(), span: None }
}

/// A place with the text around it, or a whole file with its summary.
fn describe(workspace: &Workspace, location: &Location) -> Value {
    let (snapshot, path) = (&workspace.snapshot, workspace.relative(&location.path));
    let Some((span, source)) = location.span.zip(snapshot.source(&location.path).ok()) else {
        let summary = snapshot.document(&location.path).map(|it| it.facts.summary.clone());
        return json!({ "path": path, "summary": summary.unwrap_or_default() });
    };
    let at = source.lines().position(&source.text, span.start, Unit::Characters);
    let text =
        [lines::before(&source.text, span.start), lines::after(&source.text, span.start)].concat();
    json!({ "path": path, "line": at.line + 1, "column": at.column + 1, "text": text.trim() })
}
