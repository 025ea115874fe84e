//! An agent's file as a web chat should see it.

use crate::project::{Document, Edit};
use crate::syntax::paths::stem;
use crate::syntax::{Span, encoding, lines};

/// They tell an agent where files are on disk.
const IDE_KEYS: [&str; 3] = ["root", "IDE-FILE-RESOLUTION", "REQUEST-RESOLUTION"];
/// How the lines start that BMad puts before each header.
const STOCK_LINES: [&str; 4] = [
    "<!-- Powered by",
    "ACTIVATION-NOTICE: This file contains",
    "CRITICAL: Read the full Y",
    "## COMPLETE AGENT DEFINITION",
];
const OPENING: &str =
    "The YAML below defines this agent. Read all of it, then follow its activation steps.";

/// The header is cut as text and never written anew, so each step and comment survives.
pub fn for_web(agent: &Document) -> String {
    let text = agent.text();
    let Some(header) = agent.facts.embedded else { return text.to_owned() };
    let fences = agent.facts.fences.closed.iter().chain(&agent.facts.fences.unclosed);
    let opener = fences.filter(|fence| fence.body == header).map(|fence| fence.opener.start).next();
    let fence_start = lines::line_at(text, opener.unwrap_or(header.start)).start;

    let id = agent.facts.root().text_at(&["agent", "id"]).unwrap_or(stem(agent.file_name()));
    let prose = own_prose(&text[encoding::content_start(text).min(fence_start)..fence_start]);
    let parts = [&format!("# {id}"), OPENING, &prose].map(|it| it.trim().to_owned());
    let opening: String =
        parts.into_iter().filter(|it| !it.is_empty()).map(|it| it + "\n\n").collect();

    let mut edits = vec![Edit::replace(Span::new(0, fence_start), opening)];
    edits.extend(ide_entries(agent, header).map(Edit::delete));
    Edit::apply(&edits, text).unwrap_or_else(|| text.to_owned())
}

/// What the author wrote before the header, without the title and BMad's stock lines.
fn own_prose(before: &str) -> String {
    let mut kept: Vec<_> = before.lines().collect();
    kept.retain(|line| !STOCK_LINES.iter().any(|start| line.starts_with(start)));
    let first = kept.iter().position(|line| !line.trim().is_empty());
    if let Some(title) = first.filter(|&index| kept[index].starts_with("# ")) {
        kept.remove(title);
    }
    kept.join("\n")
}

/// The lines of each entry that only an IDE needs.
fn ide_entries(agent: &Document, header: Span) -> impl Iterator<Item = Span> {
    let text = agent.text();
    let entries = agent.facts.root().entries().iter();
    entries.filter(|entry| IDE_KEYS.contains(&entry.name())).filter_map(move |entry| {
        let key_line = lines::line_at(text, entry.key.span.start);
        let start = lines::with_ending(text, key_line).end.min(header.end);
        let rest = &text[start..header.end];
        let is_next_key =
            |line: &Span| rest[*line].starts_with(|it| !matches!(it, ' ' | '\t' | '-'));
        let end =
            lines::spans(rest).find(is_next_key).map_or(header.end, |line| start + line.start);
        // In a flow mapping, entries do not have lines to themselves.
        (key_line.start == entry.key.span.start).then_some(Span::new(key_line.start, end))
    })
}
