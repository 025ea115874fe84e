//! Where text names an epic or a story. A number counts only after a keyword, so
//! `version 2.1` is none.

use std::sync::LazyLock;

use super::prose::{self, strip_suffix};
use super::{Id, Topic, WrittenId};
use crate::language;
use crate::syntax::markdown::tree::{Block, Tree};
use crate::syntax::{Span, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub id: Id,
    pub span: Span,
    pub is_epic: bool,
    /// Where its keyword starts; `None` in a list or a table column.
    pub keyword: Option<usize>,
    /// The other end, if this is one end of a range.
    pub other_end: Option<Id>,
}

struct Keyword {
    word: &'static str,
    last_letter: Option<char>,
    is_epic: bool,
    is_plural: bool,
}

/// As in `US2.1`. Only these capitals count.
static USER_STORY: Keyword =
    Keyword { word: "US", last_letter: None, is_epic: false, is_plural: false };

/// A language with no plural has its word among the plurals first.
static KEYWORDS: LazyLock<Vec<Keyword>> = LazyLock::new(|| {
    let topics: [(Topic, _, _); 4] = [
        (|it| it.stories, false, true),
        (|it| it.story, false, false),
        (|it| it.epic, true, false),
        (|it| it.epics, true, true),
    ];
    let keywords = topics.into_iter().flat_map(|(topic, is_epic, is_plural)| {
        language::words(topic).map(move |word| Keyword {
            word,
            last_letter: word.chars().next_back(),
            is_epic,
            is_plural,
        })
    });
    keywords.collect()
});

/// In the order of the text.
pub fn find(text: &str) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    for number in prose::numbers(text) {
        if found.last().is_some_and(|last| number < last.span.end) {
            continue;
        }
        let introduced = |start: usize| {
            let (at, keyword) = keyword_before(text, start)?;
            let first = read(text, start, keyword.is_epic)?;
            let mention = Mention { keyword: Some(at), ..first };
            (!is_estimate(text, at, first.span)).then_some((mention, keyword.is_plural))
        };
        if let Some((first, is_plural)) =
            introduced(number).or_else(|| introduced(series_start(text, number)?))
        {
            add_list(text, first, is_plural, &mut found);
        }
    }
    found
}

/// "Per story: 1.2 days" is an amount, though "per Story 1.2" is a story.
fn is_estimate(text: &str, keyword: usize, number: Span) -> bool {
    const UNITS: [&str; 7] = ["minute", "hour", "day", "week", "month", "sprint", "point"];
    let is_rate =
        ["per ", "each ", "/"].iter().any(|it| strip_suffix(&text[..keyword], it).is_some());
    let word = text[number.end..]
        .strip_prefix(' ')
        .and_then(|it| it.split(|c: char| !c.is_alphabetic()).next());
    (is_rate || text[keyword..number.start].contains(':'))
        && word.is_some_and(|it| UNITS.contains(&it.strip_suffix('s').unwrap_or(it)))
}

/// Those of `find`, and the bare ids in a column headed "Story" or "Epic".
pub fn find_with_tables(text: &str, tree: &Tree) -> Vec<Mention> {
    let mut found = find(text);
    let is_cell = |block| matches!(block, Block::Cell { .. });
    let starts_table = |block| block == Block::Cell { column: 0, is_header: true };
    for table in
        tree.lines.chunk_by(|a, b| is_cell(a.block) && is_cell(b.block) && !starts_table(b.block))
    {
        let mut columns = Vec::new();
        let mut is_about_stories = false;
        for line in table {
            let Block::Cell { column, is_header } = line.block else { break };
            let cell = text[line.span].trim_matches([' ', '*', '_', '`']);
            if is_header {
                let word = strip_suffix(cell, " id").unwrap_or(cell);
                let is_story =
                    language::is(|it| it.story, word) || language::is(|it| it.stories, word);
                let is_epic = language::is(|it| it.epic, word);
                is_about_stories |= is_story;
                // What a driver depends on is a version.
                if is_story
                    || is_epic
                    || (is_about_stories && language::is(|it| it.depends_on, word))
                {
                    columns.push((column, is_epic));
                }
            } else if let Some(&(_, is_epic)) = columns.iter().find(|(it, _)| *it == column)
                && let Some(first) =
                    read(text, Span::of(text, cell.trim_start_matches('[')).start, is_epic)
            {
                add_list(text, first, true, &mut found);
            }
        }
    }
    found.sort_by_key(|it| it.span);
    found.dedup_by_key(|it| it.span);
    found
}

/// The id under the completion cursor, which may have no digit yet, and whether it is an epic's.
pub fn being_typed(text: &str) -> Option<(Span, bool)> {
    let span = prose::typed_word(text, ".")?;
    Some((span, keyword_before(text, span.start)?.1.is_epic))
}

/// Where the `se` of `se2-4` or the `LEND-` of `LEND-1` starts.
fn series_start(text: &str, number: usize) -> Option<usize> {
    let before = &text[..number];
    let word = before.strip_suffix('-').unwrap_or(before);
    let start = word.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    (start < word.len() && !text[..start].ends_with(['-', '_'])).then_some(start)
}

fn read(text: &str, start: usize, is_epic: bool) -> Option<Mention> {
    let short = WrittenId::at(text, start, if is_epic { "." } else { ".-_" })?;
    let WrittenId { id, span } =
        if is_epic { short } else { short.with_dashed_part(text).unwrap_or(short) };
    let rest = &text[span.end..];
    let is_longer = rest.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_numeric));
    let is_epic =
        is_epic || (id.depth() == 1 && (rest.starts_with(".x") || rest.starts_with(".*")));
    let is_id = !is_longer && (is_epic || id.can_be_a_story());
    is_id.then_some(Mention { id, span, is_epic, keyword: None, other_end: None })
}

/// The keyword that introduces an id at `start`, and where it starts.
fn keyword_before(text: &str, start: usize) -> Option<(usize, &'static Keyword)> {
    let near = &text[text.ceil_char_boundary(start.saturating_sub(40))..start];
    let mut word = match near.strip_suffix(['-', '_']) {
        Some(joined) => joined,
        None => near.trim_end_matches([' ', '\u{a0}', ':', '：', '*', '`', '"', '\'', '#']),
    };
    let has_colon = near[word.len()..].contains([':', '：']);
    if has_colon {
        let field = ["id", "num", "number", "key"].iter().find_map(|it| strip_suffix(word, it));
        word = field.map_or(word, |it| it.trim_end_matches([' ', '_', '-']));
    }
    if let Some(lead) =
        word.strip_suffix("US").filter(|it| !it.ends_with(char::is_alphanumeric) && !has_colon)
    {
        let is_story = WrittenId::at(text, start, ".")
            .is_some_and(|it| it.id.depth() > 1 && text[it.span].find('.') < Some(3));
        return is_story.then_some((Span::of(text, lead).end, &USER_STORY));
    }
    let last = word.chars().next_back().filter(|it| it.is_alphabetic())?.to_lowercase().next()?;
    KEYWORDS.iter().filter(|it| it.last_letter == Some(last)).find_map(|keyword| {
        let lead = strip_suffix(word, keyword.word)?;
        let start = Span::of(text, lead).end;
        let is_word = !lead.ends_with(|c: char| c.is_ascii_alphabetic());
        // "Epics: 5" and "stories per epic: 3" are counts.
        let is_count =
            keyword.is_epic && has_colon && (keyword.is_plural || !starts_a_field(text, start));
        (is_word && !is_count).then_some((start, keyword))
    })
}

fn starts_a_field(text: &str, start: usize) -> bool {
    let lead = lines::before(text, start).rsplit(['|', '{', ',']).next().unwrap_or_default();
    prose::is_decoration(strip_suffix(lead, "parent ").unwrap_or(lead))
}

/// Adds `last` and the ids that are listed after it. "Story 2.1, 2.5 days" is no list.
fn add_list(text: &str, mut last: Mention, is_plural: bool, found: &mut Vec<Mention>) {
    const UNITS: [&str; 8] =
        ["%", " day", " hour", " week", " point", " second", " stories", " ms"];
    while let Some((start, is_range)) = after_joiner(text, last.span.end)
        && let Some(mut next) = read(text, start, last.is_epic)
    {
        let is_amount = UNITS.iter().any(|unit| text[next.span.end..].starts_with(unit));
        // After one epic a number may count anything, and after a dash a story's may be a remark.
        let goes_on =
            is_plural || (!last.is_epic && (!is_range || next.id.epic() == last.id.epic()));
        let is_alike = (next.is_epic, next.id.has_series()) == (last.is_epic, last.id.has_series());
        if !is_alike || is_amount || !goes_on {
            break;
        }
        if is_range {
            (last.other_end, next.other_end) = (Some(next.id), Some(last.id));
        }
        found.push(std::mem::replace(&mut last, next));
    }
    found.push(last);
}

/// Where the next id of a list would start, and whether it would end a range.
fn after_joiner(text: &str, end: usize) -> Option<(usize, bool)> {
    let rest = text[end..].trim_start_matches(' ');
    // "Stories 1.1 (login), 1.2". A remark with a number may hold mentions of its own.
    let remark = lines::after(text, Span::of(text, rest).start)
        .strip_prefix('(')
        .and_then(|it| it.split_once(')'));
    let after_remark =
        remark.filter(|(it, rest)| !it.contains(char::is_numeric) && rest.starts_with([',', ' ']));
    let rest = after_remark.map_or(rest, |(_, rest)| rest.trim_start_matches(' '));
    let listed = rest
        .strip_prefix([',', '，', '、', '&', '/', '→', '+'])
        .map(|it| it.trim_start_matches(' '));
    let after = |topic: Topic| {
        let tails = language::words(topic).filter_map(|it| listed.unwrap_or(rest).strip_prefix(it));
        tails.into_iter().find(|it| it.starts_with(|c: char| c == ' ' || c.is_ascii_digit()))
    };
    let ranged =
        rest.strip_prefix(['-', '–', '—', '~', '〜', '～', '…']).or(rest.strip_prefix(".."));
    let ranged = ranged.or_else(|| after(|it| it.through));
    let next = ranged.or_else(|| after(|it| it.and)).or(listed)?;
    Some((Span::of(text, next.trim_start_matches(' ')).start, ranged.is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_after_a_keyword_are_ids() {
        for (text, ids) in [
            ("Story 2.1: version 2.2, history 2.3", "2.1"),
            ("Stories 2.1, 2.2 and 3.1a; Epics 1-3", "2.1 2.2 3.1a 1 3"),
            ("Story 2.1, 2.5 days; Epic 1, 2 more", "2.1 1"),
            ("Story 2.3/1.4 and 3.1; Story 4.1 - 1.5 times as fast", "2.3 1.4 3.1 4.1"),
            ("Story 1.1 (login), 1.2 (like Epic 2), 1.3\n——", "1.1 1.2 2"),
            ("**Epic:** 4\nEpics: 5\nstories per epic: 3\nstory_id: '4.1'", "4 4.1"),
            ("史诗 2：账单，故事2.1和2.2 ÉPICA 3 Historias 3.1 y 4.2", "2 2.1 2.2 3 3.1 4.2"),
            ("Story se2-4, Story LEND-1, Epic E-05, story v2.1", "se2-4 LEND-1 E-05"),
            ("Story | Days\n--|--\n2.1 | 2.2\n\n| 2.3 |", "2.1"),
            ("Driver | Depends on\n--|--\nInk | 2.2", ""),
            ("Stories 4.5-1 and 4.5-2a; Story 2.1-2.3", "4.5-1 4.5-2a 2.1 2.3"),
            ("Per story: 1.2 days, per epic 1 week, per Story 1.3, Story 1.4 points at", "1.3 1.4"),
            ("Story 3 and Story 1.2.3.4.5 and epic 2026", ""),
        ] {
            let found = find_with_tables(text, &Tree::parse(text).1);
            let found: Vec<_> = found.iter().map(|it| &text[it.span]).collect();
            assert_eq!(found.join(" "), ids, "{text}");
        }
    }
}
