//! Places in files, as a model names them and is told of them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use crate::features::resources;
use crate::mcp::workspace::Workspace;
use crate::project::{Document, Location};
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

pub fn named(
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
