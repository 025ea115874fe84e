//! Where text names an epic or a story. A number counts only after a keyword, so
//! `version 2.1` is none.

use std::sync::LazyLock;

use super::prose::{self, strip_suffix};
use super::{Id, Target, Written};
use crate::project::{Need, Reference};
use crate::syntax::{Span, lines};

const STORY: [&str; 9] = [
    "story",
    "historia",
    "história",
    "histoire",
    "故事",
    "ストーリー",
    "스토리",
    "История",
    "история",
];
const STORIES: [&str; 3] = ["stories", "historias", "histórias"];
const EPIC: [&str; 14] = [
    "epic",
    "Épica",
    "épica",
    "epica",
    "Épico",
    "épico",
    "Épique",
    "Épopée",
    "史诗",
    "史詩",
    "エピック",
    "에픽",
    "Эпик",
    "эпик",
];
const EPICS: [&str; 3] = ["epics", "Épicas", "épicas"];

/// How the keywords end, which rules out most words before a number at once.
static ENDINGS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let keywords = [&STORY[..], &STORIES, &EPIC, &EPICS].concat();
    let mut endings: Vec<_> = keywords.into_iter().filter_map(ending).collect();
    endings.sort_unstable();
    endings
});

fn ending(word: &str) -> Option<u16> {
    Some(u16::from_be_bytes(word.as_bytes().last_chunk()?.map(|byte| byte.to_ascii_lowercase())))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub id: Id,
    pub span: Span,
    pub is_epic: bool,
    /// Where its keyword starts; `None` in a list or a table column.
    pub keyword: Option<usize>,
}

struct Keyword {
    start: usize,
    is_epic: bool,
    is_plural: bool,
}

/// In the order of the text.
pub fn find(text: &str) -> Vec<Mention> {
    let mut found: Vec<Mention> = Vec::new();
    for start in prose::numbers(text) {
        if found.last().is_some_and(|last| start < last.span.end) {
            continue;
        }
        let Some(keyword) = keyword_before(text, start) else { continue };
        let Some(mut last) = read(text, start, keyword.is_epic) else { continue };
        found.push(Mention { keyword: Some(keyword.start), ..last });
        // "Story 2.1, 2.5 days" is no list, and "Story 2.1 and 2.2" is one.
        while let Some(next) = next_in_list(text, last, keyword.is_plural) {
            found.push(next);
            last = next;
        }
    }
    in_tables(text, &mut found);
    found.sort_by_key(|it| it.span);
    found.dedup_by_key(|it| it.span);
    found
}

/// The id under the completion cursor, which may have no digit yet.
pub(super) fn being_typed(text: &str) -> Option<Reference> {
    let span = prose::typed_word(text, ".")?;
    let is_epic = keyword_before(text, span.start)?.is_epic;
    Some(if is_epic { Target::Epic } else { Target::Story }.at(span, Need::Optional))
}

fn read(text: &str, start: usize, is_epic: bool) -> Option<Mention> {
    let Written { id, span } = Written::at(text, start, if is_epic { b"." } else { b".-_" })?;
    let rest = &text[span.end..];
    let is_longer = rest.strip_prefix('.').is_some_and(|it| it.starts_with(char::is_numeric));
    let is_whole_epic = id.depth() == 1 && (rest.starts_with(".x") || rest.starts_with(".*"));
    let is_id = !is_longer && (is_epic || is_whole_epic || id.depth() > 1);
    is_id.then_some(Mention { id, span, is_epic: is_epic || is_whole_epic, keyword: None })
}

fn keyword_before(text: &str, start: usize) -> Option<Keyword> {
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
    if ENDINGS.binary_search(&ending(word)?).is_err() {
        return None;
    }
    let groups: [(&[&str], _, _); 4] = [
        (&STORY, false, false),
        (&STORIES, false, true),
        (&EPIC, true, false),
        (&EPICS, true, true),
    ];
    groups.into_iter().find_map(|(words, is_epic, is_plural)| {
        let lead = words.iter().find_map(|keyword| strip_suffix(word, keyword))?;
        let start = Span::of(text, lead).end;
        let is_word = !lead.ends_with(|c: char| c.is_ascii_alphabetic());
        // "Epics: 5" and "stories per epic: 3" are counts.
        let is_count = is_epic && has_colon && (is_plural || !starts_a_field(text, start));
        (is_word && !is_count).then_some(Keyword { start, is_epic, is_plural })
    })
}

fn starts_a_field(text: &str, start: usize) -> bool {
    let lead = lines::before(text, start).rsplit(['|', '{', ',']).next().unwrap_or_default();
    prose::is_decoration(strip_suffix(lead, "parent ").unwrap_or(lead))
}

fn next_in_list(text: &str, last: Mention, is_plural: bool) -> Option<Mention> {
    const JOINERS: [&str; 13] = [
        ", and ",
        ", ",
        " and ",
        " & ",
        " or ",
        " to ",
        " through ",
        "/",
        "-",
        "–",
        "、",
        " → ",
        " + ",
    ];
    const UNITS: [&str; 8] =
        ["%", " day", " hour", " week", " point", " second", " stories", " ms"];
    let rest = &text[last.span.end..];
    let joiner = JOINERS.iter().find(|joiner| rest.starts_with(**joiner))?;
    let next = read(text, last.span.end + joiner.len(), last.is_epic)?;
    let is_amount = UNITS.iter().any(|unit| text[next.span.end..].starts_with(unit));
    let is_sibling = !last.is_epic && next.id.epic() == last.id.epic();
    (next.is_epic == last.is_epic && !is_amount && (is_plural || is_sibling)).then_some(next)
}

/// Bare ids in a column headed "Story" or "Epic".
fn in_tables(text: &str, found: &mut Vec<Mention>) {
    let mut columns: Option<Vec<Option<bool>>> = None;
    for line in lines::spans(text) {
        let Some(row) = text[line].trim_start().strip_prefix('|') else {
            columns = None;
            continue;
        };
        let cells = row.split('|').map(|cell| cell.trim_matches([' ', '*', '`']));
        let Some(columns) = &columns else {
            let kind = |cell: &str| {
                let word =
                    [" id", " #"].iter().find_map(|it| strip_suffix(cell, it)).unwrap_or(cell);
                let is = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(word));
                (is(&EPIC) || is(&STORY) || is(&STORIES) || is(&["depends on", "blocked by"]))
                    .then(|| is(&EPIC))
            };
            columns = Some(cells.map(kind).collect());
            continue;
        };
        for (cell, is_epic) in cells.zip(columns).filter_map(|(cell, it)| Some((cell, (*it)?))) {
            let mut next = read(text, Span::of(text, cell).start, is_epic);
            while let Some(mention) = next {
                found.push(mention);
                next = next_in_list(text, mention, true);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_numbers_after_a_keyword_are_ids() {
        for (text, ids) in [
            ("Story 2.1: version 2.2, history 2.3", "2.1"),
            ("Stories 2.1, 2.2 and 3.1a; Epics 1-3", "2.1 2.2 3.1a 1 3"),
            ("Story 2.1, 2.5 days; Epic 1, 2 more", "2.1 1"),
            ("**Epic:** 4\nEpics: 5\nstories per epic: 3\nstory_id: '4.1'", "4 4.1"),
            ("史诗 2：账单，故事2.1：登录 Épica 3 Historia 3.1", "2 2.1 3 3.1"),
            ("| Story | Days |\n|--|--|\n| 2.1 | 2.2 |\n\n| 2.3 |", "2.1"),
            ("Story 3 and Story 1.2.3.4 and epic 2026", ""),
        ] {
            let found: Vec<_> = super::find(text).iter().map(|it| &text[it.span]).collect();
            assert_eq!(found.join(" "), ids, "{text}");
        }
    }
}
