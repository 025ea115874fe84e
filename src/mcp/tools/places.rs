//! Places in files, as a model names them and is told of them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use camino::Utf8PathBuf;
use serde_json::{Value, json};

use crate::ide::{navigation, resources};
use crate::mcp::workspace::Workspace;
use crate::project::{Document, Location};
use crate::sprint;
use crate::syntax::lines::{self, Position, Unit};

/// The place that a path, a line and a column give; `None` if there is neither line nor column.
pub fn cursor(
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

/// What a name or a path stands for, each with the document that holds it.
pub fn named(
    workspace: &Workspace,
    name: Option<String>,
    path: Option<String>,
) -> Result<Vec<(Arc<Document>, Location)>> {
    let (snapshot, project) = (&workspace.snapshot, workspace.path(".")?);
    let documents = match (name, path) {
        (Some(name), None) => {
            let found = sprint::definitions(snapshot, &project, &name).into_iter();
            let found = found.filter_map(|it| Some((snapshot.document(&it.path)?, it)));
            match found.collect::<Vec<_>>() {
                found if found.is_empty() => resources::named(snapshot, &project, &name)?,
                found => return Ok(found),
            }
        }
        (None, Some(path)) => vec![workspace.document(&path)?],
        _ => bail!("give either `name` or `path`"),
    };
    Ok(documents.into_iter().map(|it| (Arc::clone(&it), navigation::whole(&it))).collect())
}

/// The tracker that a call names, else the project.
pub fn tracker(workspace: &Workspace, written: Option<&str>) -> Result<Utf8PathBuf> {
    workspace.path(written.unwrap_or("."))
}

/// A place with the text around it, or a whole file with its summary.
pub fn describe(workspace: &Workspace, location: &Location) -> Value {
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
