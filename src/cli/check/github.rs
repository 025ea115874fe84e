//! Findings as GitHub Actions workflow commands, which annotate a pull request.

use super::text;
use crate::check::Severity;
use crate::check::annotation::{escape, escape_property};
use crate::check::findings::{Finding, Findings, Region};

/// GitHub shows this many annotations of each kind for a step.
const SHOWN_BY_GITHUB: usize = 10;

pub fn render(findings: &Findings) -> String {
    let Findings { findings, summary } = findings;
    let mut gravest_first: Vec<_> = findings.iter().collect();
    gravest_first.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
    let mut out: String = gravest_first.into_iter().map(annotation).collect();
    if summary.errors.max(summary.warnings) > SHOWN_BY_GITHUB {
        out += &format!(
            "GitHub shows {SHOWN_BY_GITHUB} annotations of each kind; the text and SARIF formats list all.\n"
        );
    }
    out + &text::summary(summary)
}

fn annotation(Finding { region: Region { path, start, end }, diagnostic, .. }: &Finding) -> String {
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    // GitHub takes columns only within one line.
    let columns = if start.line == end.line {
        format!(",col={},endColumn={}", start.column, end.column)
    } else {
        String::new()
    };
    let file = escape_property(path);
    let (rule, message) = (diagnostic.rule.name, escape(&diagnostic.message));
    format!(
        "::{command} file={file},line={},endLine={}{columns},title={rule}::{message}\n",
        start.line, end.line
    )
}
