//! Findings for a person at a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::check::Severity;
use crate::check::findings::{Finding, Findings, Summary};
use crate::syntax::lines;

pub fn render(findings: &Findings) -> String {
    let mut out = String::new();
    let (hints, faults): (Vec<_>, Vec<_>) =
        findings.findings.iter().partition(|finding| finding.diagnostic.severity == Severity::Hint);
    // Hints come first and take a line each, so that the faults stay on the screen.
    for Finding { path, start, diagnostic, .. } in &hints {
        let line = format!(
            "{path}:{}:{}: hint[{}]: {}",
            start.line, start.column, diagnostic.rule.name, diagnostic.message
        );
        out += &line.replace(char::is_control, " ");
        out.push('\n');
    }
    if !hints.is_empty() {
        out.push('\n');
    }
    for finding in faults {
        out += &Renderer::styled().render(&[with_excerpt(finding)]);
        out += "\n\n";
    }
    out + &summary(&findings.summary)
}

fn with_excerpt(finding: &Finding) -> Group<'_> {
    let Finding { path, source, diagnostic, start, .. } = finding;
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info | Severity::Hint => Level::INFO,
    };
    let title = level.primary_title(&diagnostic.message).id(diagnostic.rule.name);
    let origin = Origin::path(path).line(start.line).char_column(start.column);
    let Some(text) = source.as_ref().map(|source| &source.text) else {
        return title.element(origin);
    };
    let before = lines::before(text, diagnostic.span.start);
    let after = lines::after(text, diagnostic.span.start);
    let excerpt = &text[diagnostic.span.start - before.len()..diagnostic.span.start + after.len()];
    let marked = before.len()..before.len() + diagnostic.span.len().min(after.len());
    let snippet = Snippet::source(excerpt)
        .line_start(start.line)
        .annotation(AnnotationKind::Primary.span(marked));
    // The excerpt of a very long line starts late, so its own column would be wrong.
    match before.chars().count() + 1 == start.column {
        true => title.element(snippet.path(path)),
        false => title.element(origin).element(snippet),
    }
}

pub fn summary(summary: &Summary) -> String {
    if summary.files == 0 {
        return "No BMad files found.\n".to_owned();
    }
    let counts = [
        (summary.errors, "error"),
        (summary.warnings, "warning"),
        (summary.infos, "note"),
        (summary.hints, "hint"),
    ];
    let counts: Vec<_> =
        counts.into_iter().filter(|&(n, _)| n > 0).map(|(n, noun)| counted(n, noun)).collect();
    let found = if counts.is_empty() { "no faults".to_owned() } else { counts.join(", ") };
    let mut line = format!("Checked {}: {found}.", counted(summary.files, "file"));
    if summary.fixable > 0 {
        line += &format!(" --fix mends {}.", summary.fixable);
    }
    if summary.hidden > 0 {
        line += &format!(
            " {} in stock files hidden; --stock shows them.",
            counted(summary.hidden, "finding")
        );
    }
    line + "\n"
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
