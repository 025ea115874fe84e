//! `deferred-work.md`: the review findings that were put off.

use crate::language::{Status, prose};
use crate::syntax::markdown::tree::{Block, Line, Tree};
use crate::syntax::{Span, lines};

pub const FILE_NAME: &str = "deferred-work.md";

#[derive(Debug)]
pub struct Deferral {
    pub extent: Span,
    pub summary: Span,
    pub is_open: bool,
}

/// An entry is a `DW-n` section, an item of a list or a row of a table. BMad gives no way to close
/// one, so these are the ways that teams use.
pub fn entries(text: &str) -> Vec<Deferral> {
    let (markdown, tree) = Tree::parse(text);
    let is_row = |line: &Line| matches!(line.block, Block::Cell { column: 0, .. });
    let starts = |line: &&Line| {
        line.is_heading()
            || line.depth == 1 && line.marker.is_some()
            || line.depth == 0 && is_row(line)
    };
    let starts: Vec<_> = tree.lines.iter().filter(starts).collect();
    let (mut entries, mut section, mut covered) = (Vec::new(), Span::default(), 0);
    for (index, line) in starts.iter().enumerate() {
        let (written, start) = (&text[line.span], line.span.start);
        let mut end = starts
            .get(index + 1)
            .map_or(text.len(), |next| lines::line_at(text, next.span.start).start);
        if start < covered || matches!(line.block, Block::Cell { is_header: true, .. }) {
            continue;
        } else if is_row(line) {
            end = lines::line_at(text, start).end;
        } else if line.is_heading() && written.starts_with("DW-") {
            let heading = markdown.headings(text).partition_point(|it| it.span.end <= start);
            end = markdown.section(heading, text).end;
            covered = end;
            // `DW-10 extension` continues an entry.
            if !written.contains(':') {
                continue;
            }
        } else if line.is_heading() {
            section = line.span;
            continue;
        }
        let extent = Span::new(start, end.max(line.span.end));
        let fields = || prose::lines(&text[extent]).filter_map(prose::labelled);
        let field = |name| {
            fields().find(|(label, _)| label.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        };
        let is_closed = match field("status") {
            Some(status) => is_closing(status),
            None => {
                let is_stamp = |label: &str| !label.contains(' ') && is_closing(label);
                let cells = tree.within(extent).iter().skip(1).filter(|_| is_row(line));
                field("resolution").is_some()
                    || fields().skip(1).any(|(label, _)| is_stamp(label))
                    || cells.map(|cell| &text[cell.span]).any(is_stamp)
                    || written.starts_with("~~")
                    || written.to_lowercase().starts_with("[x]")
                    || is_closing(&text[section])
                    || written
                        .split(|c: char| !c.is_alphabetic())
                        .any(|it| is_capitals(it) && is_closing(it))
            }
        };
        let summary = field("summary")
            .filter(|_| !line.is_heading())
            .map_or(line.span, |it| with_continuation(&text[..extent.end], Span::of(text, it)));
        entries.push(Deferral { extent, summary, is_open: !is_closed });
    }
    entries
}

/// A field's value with the lines that are indented under it, less the `>` or `|` that folds them.
fn with_continuation(text: &str, value: Span) -> Span {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let first = lines::line_at(text, value.start);
    let column = text[first].find(char::is_alphabetic).unwrap_or(0);
    let below = text[first.end..].lines().skip(1).take_while(|line| indent(line) > column);
    let mut spans = below.map(|line| Span::of(text, line.trim()));
    let is_mark = text[value].trim_matches(['>', '|', '-', '+']).is_empty();
    let start = if is_mark { spans.next().unwrap_or(value) } else { value };
    Span::new(start.start, spans.last().unwrap_or(start).end)
}

fn is_capitals(word: &str) -> bool {
    !word.contains(char::is_lowercase)
}

/// Whether `text` starts with a word for done or closed.
fn is_closing(text: &str) -> bool {
    let word =
        text.split(|c: char| !c.is_alphabetic()).find(|it| !it.is_empty()).unwrap_or_default();
    word.eq_ignore_ascii_case("resolved") || Status::meant_by(word).is_some_and(Status::is_finished)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shape_of_entry_is_read_with_its_state() {
        let text = indoc::indoc! {"
            ## Deferred from: code review of 1-2-lend

            - Slow query
              - on large shelves
            - ~~Typo~~
            - Flaky test. **RESOLVED** in 1.3
            - source_spec: `spec-lids.md`
              summary: Lids are not counted
            - source_spec: `spec-jars.md`
              summary: >-
                Jars are
                not weighed
              evidence: None are.
            - source_spec: `spec-jars.md`
              resolved: 2026-03-01
              summary: Jars have no label

            | Debt | State |
            |---|---|
            | No index | Done once the shelf grows |
            | No backup | Done |

            ### DW-1: Retry
            status: open
            - a detail

            ### DW-1 extension
            more

            ### DW-2: Paging
            status: done 2026-03-02

            ## Closed

            - Old cache
        "};
        let entries = entries(text);
        let open: Vec<_> =
            entries.iter().filter(|it| it.is_open).map(|it| &text[it.summary]).collect();
        let jars = "Jars are\n    not weighed";
        assert_eq!(open, ["Slow query", "Lids are not counted", jars, "No index", "DW-1: Retry"]);
        assert_eq!(entries.len(), 11);
    }
}
