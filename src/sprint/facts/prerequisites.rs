//! The stories that a text says must come first. Prose about dependencies also names stories that
//! are only related, so an id counts only where it leads its clause.

use crate::language::mentions::Mention;
use crate::language::{self, Status, Topic, WrittenId, prose};
use crate::syntax::markdown::tree::{Block, Tree};
use crate::syntax::{Span, lines};

/// After an id, these make it the subject of a remark: "Story 3.3 will build on this".
const VERBS: [&str; 10] =
    ["will", "can", "may", "depends", "depend", "builds", "needs", "requires", "uses", "not"];

pub(super) fn read(text: &str, tree: &Tree) -> Vec<Mention> {
    let mut found = Vec::new();
    // The depth of the label whose list is being read.
    let mut open = None;
    for line in tree.lines.iter().filter(|it| matches!(it.block, Block::Text | Block::Heading(_))) {
        let written = &text[line.span];
        let labelled =
            prose::labelled(written).or(line.is_heading().then_some((written, &written[..0])));
        if let Some((_, value)) = labelled.filter(|it| language::is(|it| it.depends_on, it.0)) {
            open = value.is_empty().then_some(line.depth);
            found.extend(in_value(text, value));
        } else if let Some(depth) = open {
            if line.is_heading() || line.depth <= depth {
                open = None;
            }
            let is_item = line.depth == depth + 1 && line.marker.is_some();
            if !line.is_heading() && (is_item || (line.depth, depth) == (0, 0)) {
                found.extend(in_value(text, written.trim_start_matches("[x]")));
            }
        }
    }
    found
}

/// The items under a heading such as "Dependencies" that follow a label of the team's own.
pub(super) fn neighbours(text: &str, tree: &Tree) -> Vec<Mention> {
    let (mut found, mut is_inside, mut is_labelled) = (Vec::new(), false, false);
    for line in &tree.lines {
        if line.is_heading() {
            (is_inside, is_labelled) = (language::is(|it| it.depends_on, &text[line.span]), false);
        } else if is_inside && line.depth == 0 {
            is_labelled = prose::labelled(&text[line.span]).is_some_and(|(label, value)| {
                value.is_empty() && !language::is(|it| it.depends_on, label)
            });
        } else if is_labelled && line.depth == 1 && line.marker.is_some() {
            found.extend(in_value(text, &text[line.span]).into_iter().take(1));
        }
    }
    found
}

/// `value` is a slice of `text`.
fn in_value(text: &str, value: &str) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    let (mut rest, mut is_range) = (value, false);
    let (mut is_leading, mut may_be_bare, mut is_later_sentence) = (true, true, false);
    while let Some(first) = rest.chars().next() {
        let start = Span::of(text, rest).start;
        let mut length = first.len_utf8();
        if first == '(' {
            length = bracketed(rest);
        } else if ",;，、；".contains(first) {
            is_leading = true;
        } else if first == '。' || rest.starts_with(". ") {
            (is_leading, is_later_sentence) = (true, true);
        } else if "-–~".contains(first) {
            is_range = found.last().is_some_and(|it| it.span.end == start);
        } else if !first.is_alphanumeric() {
            // Emphasis, emoji and spaces.
        } else if is_leading && let Some(word) = keyword(rest, &[|it| it.stories, |it| it.story]) {
            (length, may_be_bare) = (word, true);
        } else if is_leading && let Some(word) = keyword(rest, &[|it| it.and]) {
            length = word;
        } else if is_leading && let Some(word) = keyword(rest, &[|it| it.through]) {
            (length, is_range) = (word, true);
        } else if is_leading
            && may_be_bare
            && let Some(short) = WrittenId::at(text, start, ".-")
            && let WrittenId { id, span } = short.with_dashed_part(text).unwrap_or(short)
            && id.can_be_a_story()
        {
            length = span.len().min(rest.len());
            let mut mention = Mention { id, span, is_epic: false, keyword: None, other_end: None };
            if let Some(last) = found.last_mut().filter(|it| is_range && it.id < id) {
                (last.other_end, mention.other_end) = (Some(id), Some(last.id));
            }
            is_range = false;
            if !is_subject(lines::after(text, span.end), is_later_sentence) {
                found.push(mention);
            }
        } else if found.is_empty() && keyword(rest, &[|it| it.epic]).is_none() && is_leading {
            // "None", or a library's name.
            break;
        } else {
            length = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
            (is_leading, may_be_bare) = (false, false);
        }
        rest = &rest[length..];
    }
    found
}

/// The length of a word for one of `topics` at the start of `text`.
fn keyword(text: &str, topics: &[Topic]) -> Option<usize> {
    topics.iter().flat_map(|&it| language::words(it)).find_map(|word| {
        let (start, rest) = text.split_at_checked(word.len())?;
        let is_whole = !rest.starts_with(|c: char| c.is_ascii_alphabetic());
        (is_whole && prose::strip_suffix(start, word).is_some()).then_some(word.len())
    })
}

/// The length of the brackets that open `text`, with all that is in them.
fn bracketed(text: &str) -> usize {
    let mut depth = 0;
    let close = text.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    });
    close.map_or(text.len(), |it| it + 1)
}

/// A later sentence is a remark in any language, unless it only lists ids and their statuses.
fn is_subject(after: &str, is_later_sentence: bool) -> bool {
    let after = after.trim_start_matches([' ', '*']);
    let after = if after.starts_with('(') { &after[bracketed(after)..] } else { after };
    let mut words = after.split_whitespace().skip_while(|it| *it == "is");
    words.next().is_some_and(|word| {
        let only_lists = || {
            !word.starts_with(char::is_alphabetic)
                || Status::meant_by(word).is_some()
                || language::is(|it| it.and, word)
                || ["must", "required", "needed"].contains(&word)
        };
        VERBS.contains(&word) || is_later_sentence && !only_lists()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ids_that_lead_a_clause_are_prerequisites() {
        for (text, ids) in [
            ("**Prerequisites:** Story 4.1, 4.2 and 3.2a", "4.1 4.2 3.2a"),
            ("Depends on: 1.2, 1-3", "1.2 1-3"),
            ("Depends on: Story 1.1 (not Story 1.9, or 1.8). Story 1.2 done", "1.1 1.2"),
            ("Depends on: Epic 3 (done), Stories 2.1–2.3", "2.1 2.3"),
            ("Depends on: None. Story 1.4 follows", ""),
            ("Dependencies: Python, 3.12", ""),
            ("Depends on: Story 1.1 and Node, 20.1", "1.1"),
            ("## Dependencies\n\n- ✅ Story 1.7: Forms\n- Story 3.3 (Batch) will use it", "1.7"),
            ("## Dependencies\n\n- Story 1.1\n\n**Blocks:**\n\n- Story 1.5", "1.1"),
            ("- **Depends on:**\n  - Story 1.1\n- **Blocks:**\n  - Story 1.5", "1.1"),
            ("依赖：故事1.1、1.2", "1.1 1.2"),
            ("依赖：Story 1.1。Story 1.3 排在本故事之后。", "1.1"),
            ("Depends on: Story 1.1. Story 1.3 follows this one", "1.1"),
            ("Depends on: Story 4.5-1. Story 1.9 is required too", "4.5-1 1.9"),
        ] {
            let found = read(text, &Tree::parse(text).1);
            let found: Vec<_> = found.iter().map(|it| &text[it.span]).collect();
            assert_eq!(found.join(" "), ids, "{text}");
        }
    }
}
