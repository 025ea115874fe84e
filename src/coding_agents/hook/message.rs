//! What the agent is told. It is brief, since it stays in the model's context.

use std::cmp::Reverse;

use camino::Utf8Path;

use crate::check::findings::Finding;
use crate::project::Snapshot;
use crate::sprint::Status;
use crate::sprint::actions::sprint;
use crate::sprint::tracker::Story;

const MAX_FINDINGS: usize = 10;
const MAX_RELATED: usize = 3;
const MAX_LINE_BYTES: usize = 500;

pub fn after_edit(caused: &[Finding]) -> Option<String> {
    if caused.is_empty() {
        return None;
    }
    Some(format!("Callsheet: this edit caused {}.\n{}", counted(caused), listed(caused)))
}

pub fn before_stop(left: &[Finding]) -> String {
    format!(
        "Callsheet: this turn leaves {} in the BMad documents.\n{}\n\
         Mend what you caused, or tell the user why it stays. This is said only once.",
        counted(left),
        listed(left)
    )
}

/// The sprint in a few lines, if the project has one.
pub fn sprint(snapshot: &Snapshot, project: &Utf8Path) -> Option<String> {
    let sprint::Report { done, total, board, .. } = sprint::status(snapshot, project).ok()?;
    let mut lines = vec![format!("Callsheet: {done} of {total} stories are done.")];
    let stories = board.epics.iter().flat_map(|epic| &epic.stories);
    let is_under_way =
        |it: &&Story| matches!(it.meaning, Some(Status::InProgress | Status::Review));
    let named = |it: &Story| format!("{} {} ({})", it.id, it.title, it.status);
    let under_way: Vec<_> = stories.filter(is_under_way).map(named).collect();
    if under_way.len() > 1 {
        lines.push(format!("Under way: {}.", under_way.join("; ")));
    }
    if let Some(next) = &board.next {
        lines.push(format!("Next: {}.", named(next)));
        lines.push(
            "The `story_context` tool, or `callsheet context ID`, gives what a story needs.".into(),
        );
    }
    Some(joined(&lines))
}

fn counted(findings: &[Finding]) -> String {
    match findings.len() {
        1 => "1 new fault".to_owned(),
        count => format!("{count} new faults"),
    }
}

fn listed(findings: &[Finding]) -> String {
    let mut gravest: Vec<_> = findings.iter().collect();
    gravest.sort_by_key(|it| Reverse(it.diagnostic.severity));
    let mut lines: Vec<_> = gravest.into_iter().take(MAX_FINDINGS).flat_map(lines_of).collect();
    if findings.len() > MAX_FINDINGS {
        let more = findings.len() - MAX_FINDINGS;
        lines.push(format!("- and {more} more, which `callsheet check` lists"));
    }
    joined(&lines)
}

fn lines_of(Finding { region, diagnostic, related, .. }: &Finding) -> Vec<String> {
    let (severity, rule) = (diagnostic.severity.name(), diagnostic.rule.name);
    let (path, line, message) = (&region.path, region.start.line, &diagnostic.message);
    let mut lines = vec![format!("- {path}:{line}: {severity}: {message} [{rule}]")];
    let places = related.iter().take(MAX_RELATED);
    lines.extend(places.map(|(at, note)| format!("  {}:{}: {note}", at.path, at.start.line)));
    if related.len() > MAX_RELATED {
        lines.push(format!("  and {} more places", related.len() - MAX_RELATED));
    }
    let fixes: Vec<_> = diagnostic.fixes.iter().take(2).map(|it| it.title.as_str()).collect();
    if !fixes.is_empty() {
        lines.push(format!("  Fix: {}", fixes.join(", or: ")));
    }
    lines
}

/// A document's own words, quoted in a message, must not pass for further lines of ours.
fn joined(lines: &[String]) -> String {
    let one_line = |text: &String| {
        let kept = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
        let cut = if kept.len() < text.len() { "…" } else { "" };
        kept.replace(char::is_control, " ") + cut
    };
    lines.iter().map(one_line).collect::<Vec<_>>().join("\n")
}
