//! The result of checking some paths, with lines and columns, as front ends report it.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Diagnostic, Severity, check_paths};
use crate::project::{Snapshot, Source, paths};
use crate::syntax::lines::{Position, Unit};

pub struct Finding {
    /// With `/`, from the folder that the report is for.
    pub path: String,
    pub source: Option<Arc<Source>>,
    pub diagnostic: Diagnostic,
    /// Counted from 1, in characters. The end is exclusive.
    pub start: Position,
    pub end: Position,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub errors: usize,
    pub warnings: usize,
    pub infos: usize,
    pub hints: usize,
    /// Findings in stock files that are not shown.
    pub hidden: usize,
    pub fixable: usize,
}

#[derive(Default)]
pub struct Findings {
    pub findings: Vec<Finding>,
    pub summary: Summary,
}

impl Findings {
    pub fn gather(
        snapshot: &Snapshot,
        paths: &[Utf8PathBuf],
        base: &Utf8Path,
        with_stock: bool,
    ) -> Self {
        let mut all = Self::default();
        for checked in check_paths(snapshot, paths) {
            let shown = checked.shown(snapshot, with_stock);
            all.summary.files += 1;
            all.summary.hidden += checked.diagnostics.len() - shown.len();
            for diagnostic in shown {
                let source = checked.document.as_ref().map(|document| Arc::clone(&document.source));
                let [start, end] = [diagnostic.span.start, diagnostic.span.end].map(|offset| {
                    let at = source
                        .as_ref()
                        .map(|it| it.lines().position(&it.text, offset, Unit::Characters));
                    at.map_or(Position { line: 1, column: 1 }, |at| Position {
                        line: at.line + 1,
                        column: at.column + 1,
                    })
                });
                all.summary.count(diagnostic);
                let (path, diagnostic) = (paths::relative(&checked.path, base), diagnostic.clone());
                all.findings.push(Finding { path, source, diagnostic, start, end });
            }
        }
        all
    }

    pub fn to_json(&self) -> Value {
        let diagnostics =
            self.findings.iter().map(|Finding { path, diagnostic, start, end, .. }| {
                json!({
                    "path": path,
                    "line": start.line,
                    "column": start.column,
                    "end_line": end.line,
                    "end_column": end.column,
                    "severity": diagnostic.severity.name(),
                    "rule": diagnostic.rule.name,
                    "message": diagnostic.message,
                })
            });
        json!({ "diagnostics": diagnostics.collect::<Vec<_>>(), "summary": self.summary })
    }
}

impl Summary {
    fn count(&mut self, diagnostic: &Diagnostic) {
        *match diagnostic.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
            Severity::Info => &mut self.infos,
            Severity::Hint => &mut self.hints,
        } += 1;
        self.fixable += usize::from(diagnostic.fixes.iter().any(|fix| fix.safe));
    }
}
