//! Whether a path in prose is only an example, or may be absent, by the cues of any language.

use crate::language;
use crate::syntax::{Span, lines};

/// Whether the path at `span` need not exist.
pub fn is_excused(text: &str, span: Span) -> bool {
    is_example(text, span) || has_fallback(text, span)
}

/// Whether its sentence, its table column or the lead of its list gives `span` as an example.
pub fn is_example(text: &str, span: Span) -> bool {
    let has_cue = |words: &str| language::occurs_in(|it| it.example, words);
    has_cue(&start_of_sentence(text, span))
        || is_in_example_column(text, span)
        || lead_of_list(text, span).is_some_and(has_cue)
}

/// Whether the words around `span` allow for its not being there. Before it only a whole clause
/// counts, since "if the story exists" says nothing of the path.
fn has_fallback(text: &str, span: Span) -> bool {
    const NEXT_SENTENCE: usize = 24;
    let has_cue = |words: &str| language::occurs_in(|it| it.fallback, words);
    let line = lines::after(text, span.end);
    let end =
        [". ", "|", "(and "].iter().filter_map(|it| line.find(it)).min().unwrap_or(line.len());
    // What follows a remark in brackets is not about a path inside it.
    let is_link = text[..span.start].ends_with("](");
    let closer = line[..end].find(')').filter(|&at| !is_link && !line[..at].contains('('));
    let end = closer.unwrap_or(end);
    let next = text[span.end + end..].trim_start_matches(|it: char| !it.is_alphabetic());
    let next = next[..next.floor_char_boundary(NEXT_SENTENCE)]
        .split([',', ':'])
        .next()
        .filter(|_| closer.is_none());
    let before = start_of_sentence(text, span);
    let mut clauses = before.split([',', ':', '(', '，']).chain(next);
    has_cue(&line[..end])
        || clauses.any(|clause| {
            language::is(|it| it.fallback, clause.trim_start_matches(char::is_numeric))
        })
        || lead_of_list(text, span).is_some_and(has_cue)
}

/// The sentence or table cell up to `span`, without the remarks in brackets that have ended.
fn start_of_sentence(text: &str, span: Span) -> String {
    const LONGEST: usize = 400;
    let line = lines::before(text, span.start);
    let line = &line[line.ceil_char_boundary(line.len().saturating_sub(LONGEST))..];
    let mut before = line.rsplit('|').next().unwrap_or(line).to_owned();
    while let Some(close) = before.rfind(')')
        && let Some(open) = before[..close].rfind('(')
    {
        before.replace_range(open..=close, "");
    }
    let stops = before.rmatch_indices(". ").map(|(at, _)| at + 1);
    let mut ends = stops
        .filter(|&end| !language::words(|it| it.example).any(|cue| before[..end].ends_with(cue)));
    before[ends.next().unwrap_or(0)..].to_owned()
}

/// The last sentence before the list that `span` is an item of, if it ends in a colon.
fn lead_of_list(text: &str, span: Span) -> Option<&str> {
    const LONGEST: usize = 20;
    let own = lines::before(text, span.start);
    let is_sibling = |line: &str| {
        let marker = line.trim_start().trim_start_matches(char::is_numeric);
        ["- ", "* ", ". "].iter().any(|it| marker.starts_with(it))
            && lines::indentation(line) == lines::indentation(own)
    };
    let mut above =
        text[..span.start - own.len()].lines().rev().take(LONGEST * usize::from(is_sibling(own)));
    let lead = above.find(|line| !line.trim().is_empty() && !is_sibling(line))?;
    lead.trim_end_matches(['*', ' ']).strip_suffix(':')?.rsplit(". ").next()
}

/// Whether `span` is in a table, under a heading such as "Example".
fn is_in_example_column(text: &str, span: Span) -> bool {
    let is_row = |line: &&str| line.trim_start().starts_with('|');
    let before = lines::before(text, span.start);
    if !is_row(&before) {
        return false;
    }
    let above = text[..span.start - before.len()].lines().rev();
    let heading = above
        .take_while(is_row)
        .last()
        .and_then(|row| row.split('|').nth(before.matches('|').count()));
    heading.is_some_and(|it| language::occurs_in(|it| it.example, it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_example_or_a_stated_fallback_excuses_a_path() {
        let is_excused = |text: &str| is_excused(text, Span::at(text.find('X').unwrap(), 1));
        let excused = [
            "a guide (e.g. X)",
            "Read `X` if it exists",
            "If `{project-root}/X` exists, go",
            "1. Read X.\n2. If absent, ask.",
            "Examples:\n\n- a\n- X",
            "Lee X si existe",
        ];
        assert_eq!(excused.map(is_excused), [true; 6]);
        let demanded = [
            "If the story exists, read X",
            "To create it, follow X",
            "See the example. Then run X",
            "Make the folder (see X) if missing",
        ];
        assert_eq!(demanded.map(is_excused), [false; 4]);
    }
}
