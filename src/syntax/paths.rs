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

/// Whether the sentence around `span` gives it as an example, an output or an option.
pub fn is_hedged(text: &str, span: Span) -> bool {
    is_hedged_between(lines::before(text, span.start), lines::after(text, span.end))
}

/// Whether the sentence up to `span` gives it as an illustration.
pub fn is_example(text: &str, span: Span) -> bool {
    let before = lines::before(text, span.start);
    let sentence = before[sentence_ends(before).next_back().unwrap_or(0)..].to_lowercase();
    let cues =
        ["e.g.", "example", " like ", "such as", "never", "not ", "n't ", "avoid", "wrong", "❌"];
    cues.iter().any(|cue| sentence.contains(cue))
}

/// Whether `span` is one of several places that are tried in turn.
pub fn is_in_fallback_chain(text: &str, span: Span) -> bool {
    const ONWARD: [&str; 9] = [
        "if absent",
        "if missing",
        "if not found",
        "if it is missing",
        "if that fails",
        "if not there",
        "fall back",
        "falling back",
        "fallback",
    ];
    const LEADS: [&str; 6] =
        ["first that", "first one that", "first existing", "first match", "try each", "fallback"];
    let has = |line: &str, cues: &[&str]| {
        let line = line.to_lowercase();
        cues.iter().any(|cue| line.contains(cue))
    };
    let is_item =
        |line: &&str| line.trim_start().starts_with(|it: char| it.is_ascii_digit() || it == '-');
    let own = Span::new(
        span.start - lines::before(text, span.start).len(),
        span.end + lines::after(text, span.end).len(),
    );
    let next = lines::after(text, lines::with_ending(text, own).end)
        .trim_start_matches(|it: char| !it.is_alphabetic());
    // A cue that ends its line leads nowhere else: "create the folder if missing".
    let rest = lines::after(text, span.end).trim_end_matches([' ', '.', ')']).to_lowercase();
    let is_followed = has(&rest, &ONWARD)
        && !ONWARD.iter().filter(|cue| cue.starts_with("if")).any(|cue| rest.ends_with(cue))
        || has(&next[..next.floor_char_boundary(20)], &ONWARD);
    let lead = || {
        text[..own.start].lines().rev().take(12).find(|it| {
            !it.trim().is_empty()
                && (!is_item(it) || lines::indentation(it) != lines::indentation(&text[own]))
        })
    };
    is_followed || is_item(&&text[own]) && lead().is_some_and(|it| has(it, &LEADS))
}

/// `is_hedged`, given the rest of the line on both sides.
pub fn is_hedged_between(before: &str, after: &str) -> bool {
    let before = &before[sentence_ends(before).next_back().unwrap_or(0)..];
    let after = &after[..sentence_ends(after).next().unwrap_or(after.len())];
    let mut sentence = [before, "\n", after].concat();
    sentence.make_ascii_lowercase();
    let is_break = |c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_' | '-');
    let words = sentence[..before.len()].rsplit(is_break);
    let mut is_governing = true;
    for (distance, word) in words.filter(|word| word.contains(char::is_alphabetic)).enumerate() {
        match word {
            "e.g." | "eg." | "eg" | "example" | "examples" => return true,
            // "Save to X" hedges X, and "save the result using X" does not.
            "using" | "use" | "from" | "with" | "per" | "load" | "read" => is_governing = false,
            "like" | "such" | "never" | "optional" | "save" | "saves" | "saved" | "write"
            | "writes" | "written" | "output" | "outputs" | "create" | "creates" | "created"
            | "generate" | "generates" | "generated" | "produce" | "append" | "add" | "delete"
                if is_governing && distance < 6 =>
            {
                return true;
            }
            _ => {}
        }
    }
    has_guard(&sentence)
}

/// Whether a lower-case sentence allows for a file not being there.
fn has_guard(sentence: &str) -> bool {
    const GUARDS: [(&str, &[&str]); 4] = [
        ("exist", &[" exists", "not exist", "n't exist"]),
        ("present", &["if present", "when present", "is present"]),
        ("if ", &["if installed", "if available", "if found", "if any"]),
        ("(", &["(optional"]),
    ];
    GUARDS.iter().any(|(shared, guards)| {
        sentence.contains(shared) && guards.iter().any(|guard| sentence.contains(guard))
    })
}

/// The offset after each full stop that a space follows.
fn sentence_ends(line: &str) -> impl DoubleEndedIterator<Item = usize> {
    let after_stops = memchr::memchr_iter(b'.', line.as_bytes()).map(|at| at + 1);
    after_stops.filter(|&at| line[at..].starts_with(' ') && !line[..at].ends_with("e.g."))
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

    #[test]
    fn examples_outputs_and_options_are_hedged() {
        let hedged = |text: &str| is_hedged(text, Span::at(text.find('X').unwrap(), 1));
        for text in ["a guide (e.g. X)", "Save it to X", "Read X if it exists", "If X exists, go"] {
            assert!(hedged(text), "{text}");
        }
        for text in [
            "Load X",
            "Load the existing plan from X",
            "Create the story using X",
            "See the example. Then run X",
        ] {
            assert!(!hedged(text), "{text}");
        }
    }
}
