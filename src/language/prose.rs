//! Small readers for Markdown that follows its template loosely.

use crate::language;
use crate::project::{Facts, PROBE};
use crate::syntax::markdown::Heading;
use crate::syntax::{self, Span, lines};

/// Where each number starts. Ids are found from here, looking back for their keyword.
pub fn numbers(text: &str) -> impl Iterator<Item = usize> {
    let bytes = text.as_bytes();
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next + syntax::bytes::position(&bytes[next..], |byte| byte.is_ascii_digit())?;
        let is_part = |byte: &&u8| byte.is_ascii_digit() || **byte == b'.';
        next = start + bytes[start..].iter().take_while(is_part).count();
        Some(start)
    })
}

/// The word that holds the completion cursor, of ASCII letters, digits and `joiners`.
pub fn typed_word(text: &str, joiners: &str) -> Option<Span> {
    let cursor = memchr::memmem::find(text.as_bytes(), PROBE.as_bytes())?;
    let is_part = |c: char| c.is_ascii_alphanumeric() || joiners.contains(c);
    let (before, after) = (lines::before(text, cursor), lines::after(text, cursor));
    let start = cursor - (before.len() - before.trim_end_matches(is_part).len());
    Some(Span::new(start, cursor + after.len() - after.trim_start_matches(is_part).len()))
}

/// Whether `lead` holds only what may precede a line's first word: markers, numbers, emoji.
pub fn is_decoration(lead: &str) -> bool {
    !lead.chars().any(|c| c.is_alphabetic() && c != 'x' && c != 'ℹ')
}

pub fn is_in_code(text: &str, facts: &Facts, offset: usize) -> bool {
    facts.fences.at(offset).is_some() || lines::before(text, offset).matches('`').count() % 2 == 1
}

/// The last heading that starts at or before `offset`, with its index.
pub fn heading_above<'a>(
    text: &str,
    facts: &'a Facts,
    offset: usize,
) -> Option<(usize, &'a Heading)> {
    let headings = facts.markdown.headings(text);
    let index = headings.partition_point(|it| it.span.start <= offset).checked_sub(1)?;
    Some((index, &headings[index]))
}

/// The label and the value of `- **Label:** value`. A heading or a bold word alone is a label too.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    const LONGEST_LABEL: usize = 80;
    let start = line.trim_start_matches(|c: char| !c.is_alphabetic());
    let near = &start[..start.floor_char_boundary(LONGEST_LABEL)];
    let is_emphasis = |c: char| c == '*' || c == '_';
    if let Some((at, colon)) = near.char_indices().find(|(_, it)| matches!(it, ':' | '：')) {
        let value = &start[at + colon.len_utf8()..];
        let unemphasised = value.trim_start_matches(is_emphasis);
        let closes =
            unemphasised.is_empty() || line[..Span::of(line, start).start].ends_with(is_emphasis);
        let label = start[..at].trim_end();
        let value = if closes && !label.ends_with(is_emphasis) { unemphasised } else { value };
        return Some((label.trim_end_matches(is_emphasis), value.trim()));
    }
    let whole = line.trim();
    let stands_alone = whole.starts_with('#') || (whole.starts_with("**") && whole.ends_with("**"));
    let label = start.trim_end().trim_end_matches(is_emphasis);
    stands_alone.then(|| (label, &start[start.len()..]))
}

/// Lower-case letters and digits only, which is how titles are compared.
pub fn squashed(text: &str) -> String {
    let mut squashed = String::with_capacity(text.len());
    language::fold_into(text, &mut squashed);
    squashed
}

/// `text` without the lower-case `suffix`, whatever its own case.
pub fn strip_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    let is_same = end.eq_ignore_ascii_case(suffix)
        || (!end.is_ascii() && end.chars().flat_map(char::to_lowercase).eq(suffix.chars()));
    is_same.then_some(rest)
}

/// Like `str::lines`, but a lone CR ends a line too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    lines::spans(text).map(|line| &text[line])
}

/// "2.1, 2.2, 2.3 and 4 more".
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 5;
    let all: Vec<_> = items.into_iter().map(|it| it.to_string()).collect();
    let shown = all[..all.len().min(SHOWN)].join(", ");
    if all.len() > SHOWN { format!("{shown} and {} more", all.len() - SHOWN) } else { shown }
}
