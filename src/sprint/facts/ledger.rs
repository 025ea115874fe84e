//! `deferred-work.md`: the review findings that were put off.

use crate::language::{Status, prose};
use crate::syntax::markdown::tree::{Line, Tree};
use crate::syntax::{Span, lines};

pub const FILE_NAME: &str = "deferred-work.md";

#[derive(Debug)]
pub struct Deferral {
    pub extent: Span,

    pub summary: Span,
    pub is_open: bool,
}

/// An entry is a `DW-n` section, or else an item of a list. BMad gives no way to close one, so
/// these are the ways that teams use.
pub fn entries(text: &str) -> Vec<Deferral> {
    let (markdown, tree) = Tree::parse(text);
    let starts = |line: &&Line| line.is_heading() || line.depth == 1 && line.marker.is_some();
    let starts: Vec<_> = tree.lines.iter().filter(starts).collect();
    let (mut entries, mut section, mut covered) = (Vec::new(), Span::default(), 0);
    for (index, line) in starts.iter().enumerate() {
        let (written, start) = (&text[line.span], line.span.start);
        let mut end = starts
            .get(index + 1)
            .map_or(text.len(), |next| lines::line_at(text, next.span.start).start);
        if start < covered {
            continue;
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
                field("resolution").is_some()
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
            .map_or(line.span, |it| Span::of(text, it));
        entries.push(Deferral { extent, summary, is_open: !is_closed });
    }
    entries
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
        assert_eq!(
            (entries.len(), open),
            (7, vec!["Slow query", "Lids are not counted", "DW-1: Retry"])
        );
    }
}
