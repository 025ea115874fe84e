//! Finds where a document states its status.

use super::Stated;
use crate::language::{self, prose};
use crate::project::Facts;
use crate::syntax::Span;
use crate::syntax::markdown::Heading;
use crate::syntax::markdown::tree::{Block, Line, Tree};

/// v4 stories may start with a heading that holds only a comment.
pub(super) fn titled<'a>(
    text: &str,
    facts: &'a Facts,
) -> impl Iterator<Item = &'a Heading> + use<'a> {
    facts.markdown.headings(text).iter().filter(|it| !it.title.trim().is_empty())
}

pub(super) fn ticked(line: &str) -> Option<&str> {
    line.strip_prefix("[x]").or(line.strip_prefix("[X]"))
}

/// Where the heading starts that ends the story's head.
pub(super) fn content_start(text: &str, facts: &Facts) -> Option<usize> {
    let is_content = |title: &str| {
        let is_record =
            ["dev ", "review", "qa "].iter().any(|it| title.to_lowercase().contains(it));
        (is_record
            || language::occurs_in(|it| it.criteria, title)
            || language::occurs_in(|it| it.tasks, title))
            && !language::occurs_in(|it| it.status, title)
    };
    let sections = || titled(text, facts).skip(1);
    let content = sections().take(4).find(|it| is_content(&it.title)).or(sections().nth(3));
    content.map(|heading| heading.span.start)
}

/// Above the story's content any `Status:` line counts. Further down, reviews and tasks have
/// statuses of their own, so only a top-level heading does.
pub(super) fn statuses(text: &str, tree: &Tree, facts: &Facts) -> Vec<Stated> {
    let head = tree.within(Span::new(0, content_start(text, facts).unwrap_or(text.len())));
    let mut later = (head.len()..tree.lines.len())
        .filter(|&it| matches!(tree.lines[it].block, Block::Heading(..=2)));
    let in_body = status_among(text, head)
        .or_else(|| later.find_map(|it| status_at(text, &tree.lines[it..])));
    let in_front_matter = facts.markdown.front_matter.and_then(|matter| {
        let mut fields =
            prose::lines(&text[matter.body]).filter(|it| it.starts_with(char::is_alphabetic));
        Stated::read(text, fields.find_map(status_value)?)
    });
    in_body.into_iter().chain(in_front_matter).collect()
}

pub(super) fn status_among(text: &str, lines: &[Line]) -> Option<Stated> {
    (0..lines.len()).find_map(|index| status_at(text, &lines[index..]))
}

/// What follows `Status:`, which may be one of several fields on the line.
fn status_value(line: &str) -> Option<&str> {
    if !line.contains(':') && !line.contains('：') {
        return None;
    }
    let mut fields = line.split(['|', '·']).filter_map(|it| it.split_once([':', '：']));
    fields.find(|(label, _)| is_status_label(label)).map(|(_, value)| value)
}

fn is_status_label(label: &str) -> bool {
    language::is(|it| it.status, label.trim_start_matches(|c: char| !c.is_alphabetic()))
}

/// The status that the first of `lines` labels.
fn status_at(text: &str, lines: &[Line]) -> Option<Stated> {
    let (line, below) = lines.split_first()?;
    let written = &text[line.span];
    let read = |value: &str| {
        let is_slot = value.trim_start_matches([' ', '*']).starts_with('{');
        if is_slot { None } else { Stated::read(text, status_value(value).unwrap_or(value)) }
    };
    let known = |value: &str| read(value).filter(|it| it.status.is_some());
    match (line.block, status_value(written)) {
        // In a fence, only the top level of YAML can be about the story.
        (Block::Code, value) if written.starts_with(char::is_alphabetic) => known(value?),
        (Block::Code, _) => None,
        (_, Some(value)) if value.contains(char::is_alphabetic) => read(value),
        (_, None) if !is_status_label(written) => None,
        (Block::Cell { column, is_header }, _) => {
            let beside =
                if column == 0 { below.first().and_then(|it| known(&text[it.span])) } else { None };
            let under =
                below.iter().find(|it| it.block == Block::Cell { column, is_header: false });
            // A table with several rows gives the statuses of other things.
            let is_row = |it: &&Line| it.block == Block::Cell { column: 0, is_header: false };
            let rows =
                below.iter().take_while(|it| matches!(it.block, Block::Cell { .. })).filter(is_row);
            if beside.is_none() && is_header && rows.count() == 1 {
                known(&text[under?.span])
            } else {
                beside
            }
        }
        _ => {
            let mut values =
                below.iter().take_while(|it| !it.is_heading()).map(|it| &text[it.span]);
            let boxes =
                values.clone().take_while(|it| it.starts_with("[ ]") || ticked(it).is_some());
            let labelled = values.clone().take(3).find(|it| status_value(it).is_some());
            read(
                boxes
                    .filter_map(ticked)
                    .last()
                    .or(labelled)
                    .or_else(|| values.next().filter(|it| !it.starts_with("[ ]")))?,
            )
        }
    }
}
