//! The result of checking some paths, with lines and columns, as front ends report it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;
use serde_json::{Value, json};

use super::visibility::{self, Known, View};
use super::{Diagnostic, Severity, baseline, check_paths, grouping};
use crate::project::{Snapshot, Source, paths};
use crate::syntax::Span;
use crate::syntax::lines::{Position, Unit};

/// Where something is, for a reader.
pub struct Region {
    /// With `/`, from the folder that the report is for.
    pub path: String,
    /// Counted from 1, in characters. The end is exclusive.
    pub start: Position,
    pub end: Position,
}

pub struct Finding {
    pub region: Region,
    pub source: Option<Arc<Source>>,
    pub diagnostic: Diagnostic,
    pub related: Vec<(Region, String)>,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub errors: usize,
    pub warnings: usize,
    pub infos: usize,
    pub hints: usize,
    /// Findings that are BMad's and not the team's, and so not shown.
    pub hidden: usize,
    pub fixable: usize,
    /// Findings that the baseline, or the revision compared with, has too.
    pub known: usize,
    /// Entries of the baseline that no finding needs any more.
    pub outdated: usize,
    /// Files that show all their findings under `--since`, because git has no old text of them.
    #[serde(skip_serializing_if = "is_zero")]
    pub uncompared: usize,
}

#[derive(Default)]
pub struct Findings {
    pub findings: Vec<Finding>,
    pub summary: Summary,
}

#[derive(Serialize)]
pub struct RuleCount {
    pub rule: &'static str,
    pub severity: &'static str,
    pub count: usize,
    pub fixable: usize,
}

impl Findings {
    /// Paths are given from `base`. It fails if a baseline that it needs is damaged.
    pub fn of(
        snapshot: &Snapshot,
        paths: &[Utf8PathBuf],
        base: &Utf8Path,
        view: View,
        least: Severity,
    ) -> Result<Self> {
        let (mut all, mut placed) = (Self::default(), Vec::new());
        let checked = check_paths(snapshot, paths);
        for checked in &checked {
            let visible = visibility::each_place(snapshot, checked, view);
            all.summary.files += 1;
            all.summary.hidden += visible.stock;
            all.summary.known += visible.known;
            if let Known::Before(earlier) = view.known
                && earlier.uncompared.contains(&checked.path)
                && visible.diagnostics.iter().any(|it| it.severity >= least)
            {
                all.summary.uncompared += 1;
            }
            let wanted = visible.diagnostics.into_iter().filter(|it| it.severity >= least);
            placed.extend(wanted.map(|it| (&**checked, it)));
        }
        if matches!(view.known, Known::InBaseline) {
            let mut recorded = BTreeMap::new();
            let tops = paths.iter().map(|it| &**it);
            for folder in tops.chain(checked.iter().filter_map(|it| it.path.parent())) {
                let baseline = baseline::governing(snapshot, folder)?;
                recorded
                    .entry(baseline.file().map(Utf8Path::to_owned))
                    .or_insert_with(|| baseline.count_below(paths));
            }
            all.summary.outdated =
                recorded.values().sum::<usize>().saturating_sub(all.summary.known);
        }
        let mut placed = grouping::by_cause(placed);
        visibility::cap(&mut placed, |(checked, it)| (&checked.path, it));
        let region = |path: &Utf8Path, span| Region::new(snapshot, path, span, base);
        for (checked, diagnostic) in placed {
            all.summary.count(&diagnostic);
            let related = diagnostic.related.iter();
            let related = related
                .map(|(at, note)| (region(&at.path, at.span.unwrap_or_default()), note.clone()));
            all.findings.push(Finding {
                region: region(&checked.path, diagnostic.span),
                source: checked.document.as_ref().map(|document| Arc::clone(&document.source)),
                related: related.collect(),
                diagnostic,
            });
        }
        Ok(all)
    }

    /// The gravest first, and of those the most frequent.
    pub fn by_rule(&self) -> Vec<RuleCount> {
        let mut counts = BTreeMap::new();
        for Finding { diagnostic, .. } in &self.findings {
            let (rule, severity) = (diagnostic.rule.name, diagnostic.severity);
            let new = RuleCount { rule, severity: severity.name(), count: 0, fixable: 0 };
            let row = counts.entry((severity, rule)).or_insert(new);
            row.count += 1;
            row.fixable += usize::from(is_fixable(diagnostic));
        }
        let mut rows: Vec<_> = counts.into_iter().collect();
        rows.sort_by_key(|((severity, _), row)| std::cmp::Reverse((*severity, row.count)));
        rows.into_iter().map(|(_, row)| row).collect()
    }

    pub fn to_json(&self) -> Value {
        let diagnostics: Vec<_> = self.findings.iter().map(Finding::to_json).collect();
        json!({ "diagnostics": diagnostics, "summary": self.summary })
    }
}

impl Finding {
    fn to_json(&self) -> Value {
        let Self { region: Region { path, start, end }, diagnostic, related, .. } = self;
        let related = related.iter().map(|(Region { path, start, .. }, message)| {
            json!({ "path": path, "line": start.line, "column": start.column, "message": message })
        });
        json!({
            "path": path,
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "severity": diagnostic.severity.name(),
            "rule": diagnostic.rule.name,
            "message": diagnostic.message,
            "related": related.collect::<Vec<_>>(),
        })
    }
}

impl Region {
    fn new(snapshot: &Snapshot, path: &Utf8Path, span: Span, base: &Utf8Path) -> Self {
        let source = snapshot.source(path).ok();
        let [start, end] = [span.start, span.end].map(|offset| {
            let at =
                source.as_ref().map(|it| it.lines().position(&it.text, offset, Unit::Characters));
            let Position { line, column } = at.unwrap_or(Position { line: 0, column: 0 });
            Position { line: line + 1, column: column + 1 }
        });
        Self { path: paths::relative(path, base), start, end }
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
        self.fixable += usize::from(is_fixable(diagnostic));
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

fn is_fixable(diagnostic: &Diagnostic) -> bool {
    diagnostic.fixes.iter().any(|fix| fix.safe)
}
