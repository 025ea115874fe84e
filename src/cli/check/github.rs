//! Findings as GitHub Actions workflow commands, which annotate a pull request.

use super::text;
use crate::check::Severity;
use crate::check::findings::{Finding, Findings};

pub fn render(findings: &Findings) -> String {
    findings.findings.iter().map(annotation).collect::<String>() + &text::summary(&findings.summary)
}

fn annotation(Finding { path, diagnostic, start, end, .. }: &Finding) -> String {
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Hint => "notice",
    };
    // GitHub takes columns only within one line.
    let columns = match start.line == end.line {
        true => format!(",col={},endColumn={}", start.column, end.column),
        false => String::new(),
    };
    let file = escape(path).replace(':', "%3A").replace(',', "%2C");
    let (rule, message) = (diagnostic.rule.name, escape(&diagnostic.message));
    format!(
        "::{command} file={file},line={},endLine={}{columns},title={rule}::{message}\n",
        start.line, end.line
    )
}

/// A line break in a user's text would start a command of its own.
fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
