//! Numbers such as `2.3` that no keyword shows to be a story, and that may be one all the same.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::Id;
use crate::syntax::{Span, lines};

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[A-Za-z]*[0-9]+[a-z]*(?:(?:\.[0-9]+[a-z]*)+|(?:-[0-9]+[a-z]?(?-u:\b))+(?:\.[0-9])?)")
});
/// What is numbered apart from the stories, up to the number or a list that goes on with it.
static OTHER_SERIES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?ix)(?: (?-u:\b)(?:(?:sub)?task|step|section|phase|ac|criteri(?:on|a)|n?fr|line|item|rule|version|v)s? | §|[<>=≈≥≤~^@$]=? )
          [\ *`:\#-]* (?: [0-9][0-9a-z.]* \ ?(?:[,/&+–-]|and|or|to|through|,\ and)\ ? )* $",
    )
});
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)^(?: :[0-9] | \.x(?-u:\b) | \+(?:\s|$) | [KMG] | (?:\ ?[-–]\ ?[0-9.]+)?\+?\ ?(?: [%×] |
          (?:ms|s|x|h|px|r?em|[KMGk]i?B|(?:sec|second|min|minute|hour|day|week|month|year|sprint|point)s?)(?-u:\b) ) )",
    )
});

/// Each that `is_story` accepts and that is no ratio, amount, version or number of something else.
/// `numbered` are the parts of the text that count their own lines so, as a story's tasks do.
pub fn find(text: &str, numbered: &[Span], is_story: impl Fn(Id) -> bool) -> Vec<Span> {
    let mut spans: Vec<_> = NUMBERS.find_iter(text).map(|it| Span::from(it.range())).collect();
    spans.retain(|&span| Id::parse(&text[span]).is_some_and(&is_story));
    spans.retain(|&span| {
        let near = &text[text.ceil_char_boundary(span.start.saturating_sub(80))..span.start];
        let (before, after) = (lines::before(near, near.len()), &text[span.end..]);
        let is_key =
            after.strip_prefix(['-', '.']).is_some_and(|it| it.starts_with(char::is_alphabetic))
                && !AMOUNT.is_match(after);
        let is_piece = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.')
            || before.strip_suffix('-').is_some_and(|it| it.ends_with(char::is_uppercase));
        let lead = before.replace("[x]", "").replace("[X]", "");
        let is_heading = lead.starts_with('#');
        let is_own_number = !lead.contains(|c: char| c.is_alphanumeric() || c == '|')
            && (is_heading || numbered.iter().any(|it| it.covers(span)));
        let is_other = is_own_number
            || OTHER_SERIES.is_match(before)
            || AMOUNT.is_match(after)
            || is_a_count(&text[span], after)
            || is_among_figures(text, span, &is_story)
            || before.ends_with('[')
                && after.split(')').next().is_some_and(|link| {
                    link.contains(&format!("#{}-", text[span].replace('.', "")))
                })
            || !is_heading && text[span].contains('.') && ends_with_a_name(before);
        !is_piece && (is_key || !is_other)
    });
    spans
}

/// Each id that is written in a way of its own, with whether it is an epic's: `Epic 2, Story 3`,
/// `E2.S3`, `S2.3`, and the later numbers of `Epic 1/2`.
pub fn spelt_apart(text: &str) -> Vec<(Span, Id, bool)> {
    static STORY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x-u)\b(?: (?i:epic)\ ([0-9]+)[-,:/\ ]+(?i:story)\ ([0-9]+) | E([0-9]+)[-.]?S([0-9]+) | S([0-9]+)\.([0-9]+) )
              (?<more>[.-][0-9]|[a-z])?",
        )
    });
    static EPICS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\bepic [0-9]+((?:/[0-9]+)+)"));
    let stories =
        STORY.captures_iter(text).filter(|it| it.name("more").is_none()).filter_map(|found| {
            let mut numbers = found.iter().skip(1).flatten();
            let id =
                Id::parse(&format!("{}.{}", numbers.next()?.as_str(), numbers.next()?.as_str()))?;
            Some((found.get(0)?.range().into(), id, false))
        });
    let later =
        EPICS.captures_iter(text).filter_map(|it| it.get(1)).flat_map(|it| it.as_str().split('/'));
    stories.chain(later.filter_map(|it| Some((Span::of(text, it), Id::parse(it)?, true)))).collect()
}

/// Whether it is a range of so many things, as in `2-3 sentences`. No key ends like that.
fn is_a_count(number: &str, after: &str) -> bool {
    let ends = number.split_once('-').and_then(|(a, b)| a.parse::<u32>().ok().zip(b.parse().ok()));
    let noun = after.strip_prefix(' ').and_then(|it| it.split(|c: char| !c.is_lowercase()).next());
    // After a plural the sentence may end. After a verb, as in `2-3 adds login`, it seldom does.
    let ends_phrase = |noun: &str| !after[1 + noun.len()..].starts_with(' ');
    ends.is_some_and(|(low, high)| low < high)
        && noun.is_some_and(|it| it.len() > 4 && it.ends_with('s') && ends_phrase(it))
}

/// Whether it ends a range, or fills a cell of a row, that also has a number which is no story.
fn is_among_figures(text: &str, span: Span, is_story: impl Fn(Id) -> bool) -> bool {
    static FIGURE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:[0-9]+\.[0-9]+|[0-9]{4}-[0-9-]{5})$"));
    let is_figure = |word: &str| FIGURE.is_match(word) && !Id::parse(word).is_some_and(&is_story);
    let line = lines::line_at(text, span.start);
    let (before, after) = (&text[line.start..span.start], &text[span.end..line.end]);
    if before.trim_end().ends_with('|') && after.trim_start().starts_with('|') {
        return text[line].split('|').any(|cell| is_figure(cell.trim()));
    }
    let ends_number = |c: char| !c.is_ascii_digit() && c != '.';
    let first = before.strip_suffix(['-', '–']).and_then(|it| it.rsplit(ends_number).next());
    let last = after.strip_prefix(['-', '–']).and_then(|it| it.split(ends_number).next());
    first.into_iter().chain(last).any(is_figure)
}

/// Whether a product's name comes last, as in `built on Python `. A capital that only starts the
/// sentence shows none.
fn ends_with_a_name(before: &str) -> bool {
    let Some(words) = before.strip_suffix(' ') else { return false };
    let words = words.strip_suffix(')').unwrap_or(words);
    let word = words.rsplit(|c: char| !c.is_alphanumeric() && c != '.').next().unwrap_or_default();
    let lead = words[..words.len() - word.len()].trim_end();
    let is_inside = lead.ends_with(|c: char| c.is_alphanumeric() || c == ',');
    let is_mixed =
        word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_acronym =
        word.len() > if lead.is_empty() { 1 } else { 3 } && !word.contains(char::is_lowercase);
    !word.ends_with('.')
        && word.starts_with(char::is_uppercase)
        && (is_inside || is_mixed || is_acronym)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_of_another_kind_is_no_story() {
        let stories = ["1.1", "1.3", "1.5", "2.1", "2.2", "2.3"].map(Id::parse);
        for (text, ids) in [
            ("It comes with 2.1, or (2.2). See 2-3.", "2.1 2.2 2-3"),
            ("All stories (1.1-2.2) and `2-1-login`", "1.1 2.2 2-1"),
            ("| 2.1 | Login |\n## Lessons From 2.2", "2.1 2.2"),
            ("A contrast of 2.1:1, 2.2% more, 1.5x, 2-3 days, 1.1 MB", ""),
            ("Tasks 1.1 / 2.1, AC 1-3, §2.2, version 2.1, v2.1, >=2.1, FR-2.1", ""),
            ("It runs on Python 2.1, TypeScript 2.2 and 10.2.1.4, since 2026-2-1", ""),
            ("| Ink | 47.0 | 2.1 |\nFrom 1.0-2.2, see [2.1 Tools](stack.md#21-tools)", ""),
            ("**WCAG 2.1 AA**, the guidelines (WCAG) 2.1, 2.1GHz, 2.2M, 2.1+ or 2.1.x, σ≈2.3", ""),
            ("A summary (2-3 sentences); 2-3 extends it, as 2.1/2.2 do", "2-3 2.1 2.2"),
            ("- [x] 2.1 Weigh\n### 2.2 Storage", ""),
        ] {
            let found = find(text, &[Span::at(0, text.len())], |id| stories.contains(&Some(id)));
            let found: Vec<_> = found.into_iter().map(|it| &text[it]).collect();
            assert_eq!(found.join(" "), ids, "{text}");
        }
    }
}
