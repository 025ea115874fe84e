//! The result of checking some paths, with lines and columns, as front ends report it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;
use serde_json::{Value, json};

use super::visibility::{self, Known, View, Visible};
use super::{Diagnostic, Severity, baseline, grouping};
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
    /// Files that are installed or not in force, and so were left alone.
    pub unchecked: usize,
    /// Findings in the checked files that are BMad's, or of finished work.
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
        let view = View { without_hints: least > Severity::Hint, ..view };
        let files = visibility::of_paths(snapshot, paths, view);
        all.summary.unchecked = files.iter().filter(|file| file.is_none()).count();
        let files: Vec<_> = files.into_iter().flatten().collect();
        for visible in &files {
            all.summary.files += 1;
            all.summary.hidden += visible.hidden;
            all.summary.known += visible.known;
            let mut wanted =
                visible.diagnostics.iter().filter(|it| it.severity >= least).peekable();
            if let Known::Before(earlier) = view.known
                && earlier.uncompared.contains(&visible.checked.path)
                && wanted.peek().is_some()
            {
                all.summary.uncompared += 1;
            }
            placed.extend(wanted.map(|it| (&*visible.checked, it.clone())));
        }
        if matches!(view.known, Known::InBaseline) {
            all.summary.outdated = outdated(snapshot, paths, &files)?;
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

    pub fn to_json(&self, with_why: bool) -> Value {
        let diagnostics: Vec<_> = self.findings.iter().map(|it| it.to_json(with_why)).collect();
        json!({ "diagnostics": diagnostics, "summary": self.summary })
    }
}

/// The entries of the baselines for files that are gone, or whose every finding was looked for.
fn outdated(snapshot: &Snapshot, paths: &[Utf8PathBuf], files: &[Visible]) -> Result<usize> {
    let mut baselines = BTreeMap::new();
    let tops = paths.iter().map(|it| &**it);
    for folder in tops.chain(files.iter().filter_map(|it| it.checked.path.parent())) {
        let baseline = baseline::governing(snapshot, folder)?;
        baselines.insert(baseline.file().map(Utf8Path::to_owned), baseline);
    }
    let whole = files.iter().filter(|file| file.is_whole);
    let found: BTreeMap<_, _> = whole.map(|it| (&it.checked.path, it.known + it.hidden)).collect();
    let entries = baselines.values().flat_map(|baseline| baseline.counts_below(paths));
    let unneeded = entries.map(|(path, count)| match found.get(path) {
        Some(found) => count.saturating_sub(*found),
        None if snapshot.place(path).is_some() && snapshot.is_file(path) => 0,
        None => count,
    });
    Ok(unneeded.fold(0, usize::saturating_add))
}

impl Finding {
    fn to_json(&self, with_why: bool) -> Value {
        let Self { region: Region { path, start, end }, diagnostic, related, .. } = self;
        let related = related.iter().map(|(Region { path, start, .. }, message)| {
            json!({ "path": path, "line": start.line, "column": start.column, "message": message })
        });
        let mut json = json!({
            "path": path,
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "severity": diagnostic.severity.name(),
            "rule": diagnostic.rule.name,
            "message": diagnostic.message,
            "related": related.collect::<Vec<_>>(),
        });
        if with_why {
            json["why"] = json!(diagnostic.why());
        }
        json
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
