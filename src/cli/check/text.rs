//! Findings for a person at a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::check::Severity;
use crate::check::findings::{Finding, Findings, Region, RuleCount, Summary};
use crate::commands::check::counted;
use crate::syntax::lines;

const MAX_RELATED: usize = 3;

/// Errors come first, and hints last with a line each.
pub fn render(findings: &Findings, with_why: bool) -> String {
    let mut out = String::new();
    let (hints, mut faults): (Vec<_>, Vec<_>) =
        findings.findings.iter().partition(|finding| finding.diagnostic.severity == Severity::Hint);
    faults.sort_by_key(|finding| std::cmp::Reverse(finding.diagnostic.severity));
    for finding in faults {
        let (path, message) =
            (one_line(&finding.region.path), one_line(&finding.diagnostic.message));
        let related = finding.related.iter().take(MAX_RELATED);
        let notes = related.map(|(at, note)| {
            Level::NOTE.no_name().message(format!("{}: {}", place(at), one_line(note)))
        });
        let why =
            with_why.then(|| Level::NOTE.with_name("why").message(finding.diagnostic.why().text));
        let notes = notes.chain(why);
        out +=
            &Renderer::styled().render(&[with_excerpt(finding, &path, &message).elements(notes)]);
        out += "\n\n";
    }

    for Finding { region, diagnostic, .. } in &hints {
        out += &format!(
            "{}: hint[{}]: {}\n",
            place(region),
            diagnostic.rule.name,
            one_line(&diagnostic.message)
        );
        if with_why {
            out += &format!("  why: {}\n", diagnostic.why().text);
        }
    }
    if !hints.is_empty() {
        out.push('\n');
    }
    out + &summary(&findings.summary)
}

pub fn statistics(findings: &Findings) -> String {
    let line = |RuleCount { rule, severity, count, fixable }| {
        let mends = if fixable > 0 { format!(" (--fix mends {fixable})") } else { String::new() };
        format!("{count:>5}  {severity:7}  {rule}{mends}\n")
    };
    findings.by_rule().into_iter().map(line).collect::<String>() + &summary(&findings.summary)
}

fn place(Region { path, start, .. }: &Region) -> String {
    format!("{}:{}:{}", one_line(path), start.line, start.column)
}

/// A line break in a name could start a command for a CI runner.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn with_excerpt<'a>(finding: &'a Finding, path: &'a str, message: &'a str) -> Group<'a> {
    let Finding { region: Region { start, .. }, source, diagnostic, .. } = finding;
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Info | Severity::Hint => Level::INFO,
    };
    let title = level.primary_title(message).id(diagnostic.rule.name);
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
    if before.chars().count() + 1 == start.column {
        title.element(snippet.path(path))
    } else {
        title.element(origin).element(snippet)
    }
}

pub fn summary(summary: &Summary) -> String {
    if summary.files + summary.unchecked == 0 {
        return "No BMad files found.\n".to_owned();
    }
    if summary.files == 0 {
        return format!(
            "Nothing to check: {} installed, not in force or not BMad's. Name one to check it.\n",
            counted(summary.unchecked, "file")
        );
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

    if summary.known > 0 {
        line += &format!(" {} known before.", counted(summary.known, "finding"));
    }
    if summary.uncompared > 0 {
        line += &format!(
            " Git has no old text of {} (ignored, filtered or outside the repository), so old findings show there too.",
            counted(summary.uncompared, "file")
        );
    }
    if summary.outdated > 0 {
        line += &format!(
            " {} in the baseline no longer needed; --write-baseline drops them.",
            counted(summary.outdated, "record")
        );
    }
    line + "\n"
}
