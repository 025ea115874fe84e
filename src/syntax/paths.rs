//! How paths and names are written in prose, in every dialect.

use super::{Span, lines};

/// Longer text is no path: macOS allows no more, and each folder in it costs a look-up.
const MAX_PATH: usize = 1024;

/// A link's destination without its anchor, unless it leaves the disk or names no file.
pub fn link_path(text: &str, destination: Span) -> Option<Span> {
    let path = text[destination].split(['#', '?']).next()?;
    let is_external = path.contains(':') || path.starts_with("//") || path.starts_with("www.");
    ((1..=MAX_PATH).contains(&path.len()) && !is_external).then(|| Span::of(text, path))
}

/// Whether a path still has a slot, a glob or a filler in it, or is too long to be one.
pub fn is_pattern(path: &str) -> bool {
    let is_slot =
        |byte| matches!(byte, b'{' | b'}' | b'<' | b'>' | b'[' | b']' | b'*' | b'$' | b'|');
    path.len() > MAX_PATH
        || path.bytes().any(is_slot)
        || path.contains("...")
        || (!path.is_ascii() && path.contains('…'))
}

/// The path that starts at `start` in prose, without the punctuation after it.
/// In quotes or backticks it may hold spaces, if it then ends in an extension.
pub fn path_from(text: &str, start: usize, quote: Option<char>) -> Span {
    let rest = lines::after(text, start);
    let is_end = |c: char| match c {
        '`' | '"' | '\'' | '(' | ')' | ',' | ';' | '#' | '|' | '=' | '\\' => true,
        _ => c.is_whitespace() || (!c.is_ascii() && "“”‘’，。：；）（、".contains(c)),
    };
    let word = &rest[..rest.find(is_end).unwrap_or(rest.len())];
    let quoted = quote.and_then(|quote| rest.split_once(quote)).map(|(inside, _)| inside);
    if let Some(inside) = quoted
        && !has_extension(word)
        && !word.ends_with('/')
        && inside[word.len().min(inside.len())..].starts_with(' ')
        && has_extension(inside)
        && !inside.contains(" -")
    {
        return Span::at(start, inside.len());
    }
    let mut path = word
        .match_indices('<')
        .find(|&(at, _)| word[at..].starts_with("</"))
        .map_or(word, |(at, _)| &word[..at]);
    loop {
        let is_unopened = |open: char, close: char| {
            path.ends_with(close) && path.matches(close).count() > path.matches(open).count()
        };
        let trimmed = if path.ends_with("...") || path.ends_with("/*") || path.ends_with("/**") {
            path
        } else if [('[', ']'), ('{', '}'), ('<', '>')].into_iter().any(|(a, b)| is_unopened(a, b)) {
            &path[..path.len() - 1]
        } else {
            let unemphasised = path.trim_end_matches(['*', '_']);
            let keeps = !has_extension(unemphasised.trim_end_matches(['.', ':']));
            if keeps { path } else { unemphasised }.trim_end_matches(['.', ':', '!', '?'])
        };
        if trimmed.len() == path.len() {
            return Span::at(start, path.len());
        }
        path = trimmed;
    }
}

/// The quote or backtick right before `offset`.
pub fn quote_before(text: &str, offset: usize) -> Option<char> {
    text[..offset].chars().next_back().filter(|c| matches!(c, '`' | '"' | '\''))
}

pub fn has_extension(path: &str) -> bool {
    let length = path.bytes().rev().take(5).take_while(u8::is_ascii_alphanumeric).count();
    let (stem, extension) = path.as_bytes().split_at(path.len() - length);
    matches!(stem, [_, .., b'.']) && extension.first().is_some_and(u8::is_ascii_alphabetic)
}

/// A file name up to its extension.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, _)) if has_extension(name) => stem,
        _ => name,
    }
}

/// `path/to/x.md`, `step-NN-name.md` and the like.
pub fn is_stand_in(path: &str) -> bool {
    let is_filler =
        |word: &str| matches!(word, "N" | "NN" | "XX" | "X" | "Y" | "foo" | "xxx" | "XXX");
    path.contains("path/to/") || path.split(['/', '-', '.']).any(is_filler)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_ends_before_punctuation() {
        for (text, path) in [
            ("a/b.md.", "a/b.md"),
            ("a/b.md]]", "a/b.md"),
            ("a/b.md**: x", "a/b.md"),
            ("a/b.md</action>", "a/b.md"),
            ("a/[id].md, c", "a/[id].md"),
            ("a/{x}", "a/{x}"),
            ("a/b.md#top", "a/b.md"),
            ("a/my file.md` x", "a/my file.md"),
            ("a/b.py --out c.md`", "a/b.py"),
        ] {
            assert_eq!(&text[path_from(text, 0, Some('`'))], path);
        }
    }
}
