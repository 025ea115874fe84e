//! Places in files, as a model names them and is told of them.

use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use crate::ide::{navigation, resources};
use crate::project::{Document, Location};
use crate::sprint;
use crate::syntax::lines::{self, Position, Unit};

// A doc comment here would become the description of each command that has these arguments.
#[derive(Default, Deserialize, JsonSchema)]
pub struct Named {
    /// An agent, task, template, skill or other resource by name, or a story (`2.1`), an epic (`epic-2`) or a requirement (`FR12`) by id. Give this or `path`.
    pub name: Option<String>,
    /// A file. With `line` and `column`, whatever is named at that place in it.
    path: Option<String>,
    /// Counted from 1.
    line: Option<NonZeroUsize>,
    /// Counted from 1, in characters.
    column: Option<NonZeroUsize>,
}

impl Named {
    pub fn by_name(name: Option<String>) -> Self {
        Self { name, ..Self::default() }
    }

    /// The place that the path, the line and the column give; `None` if there is neither line nor column.
    pub fn cursor(&self, call: &Call) -> Result<Option<(Arc<Document>, usize)>> {
        let (path, line, column) = match (&self.path, self.line, self.column) {
            (_, None, None) => return Ok(None),
            (Some(path), Some(line), Some(column)) => (path, line.get() - 1, column.get() - 1),
            _ => bail!("give `path`, `line` and `column` together"),
        };
        let document = call.document(path)?;
        let (text, index) = (document.text(), document.source.lines());
        ensure!(line <= index.line_of(text.len()), "{path} has no line {}", line + 1);
        let offset = index.offset(text, Position { line, column }, Unit::Characters);
        Ok(Some((document, offset)))
    }

    /// What the name or the path stands for, each with the document that holds it.
    pub fn targets(&self, call: &Call) -> Result<Vec<(Arc<Document>, Location)>> {
        let documents = match (&self.name, &self.path) {
            (Some(name), None) => match self.definitions(call) {
                found if found.is_empty() => resources::named(&call.snapshot, &call.project, name)?,
                found => return Ok(found),
            },
            (None, Some(path)) => vec![call.document(path)?],
            _ => bail!("give either `name` or `path`"),
        };
        Ok(documents.into_iter().map(|it| (Arc::clone(&it), navigation::whole(&it))).collect())
    }

    /// The stories, epics and requirements whose id the name is.
    pub fn definitions(&self, call: &Call) -> Vec<(Arc<Document>, Location)> {
        let found =
            self.name.iter().flat_map(|id| sprint::definitions(&call.snapshot, &call.project, id));
        found.filter_map(|at| Some((call.snapshot.document(&at.path)?, at))).collect()
    }
}

/// A place with the text around it, or a whole file with its summary.
pub fn describe(call: &Call, location: &Location) -> Value {
    let (snapshot, path) = (&call.snapshot, call.relative(&location.path));
    let Some((span, source)) = location.span.zip(snapshot.source(&location.path).ok()) else {
        let summary = snapshot.document(&location.path).map(|it| it.facts.summary.clone());
        return json!({ "path": path, "summary": summary.unwrap_or_default() });
    };
    let at = source.lines().position(&source.text, span.start, Unit::Characters);
    let text =
        [lines::before(&source.text, span.start), lines::after(&source.text, span.start)].concat();
    json!({ "path": path, "line": at.line + 1, "column": at.column + 1, "text": text.trim() })
}
