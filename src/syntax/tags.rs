//! The XML-like tags of workflows. They are not XML: they sit among Markdown, hold `>` in
//! attributes and are named in prose. So only the nesting of known tags is judged.

use super::{Span, lines};

/// Tags that hold other tags or whole paragraphs.
const BLOCKS: [&str; 10] = [
    "workflow",
    "step",
    "substep",
    "check",
    "flow",
    "task",
    "agent",
    "activation",
    "persona",
    "menu",
];
const LEAVES: [&str; 4] = ["action", "ask", "output", "critical"];
const MAX_TAG_BYTES: usize = 2000;
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Open,
    Close,
    Empty,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub form: Form,
    pub span: Span,
    pub name: Span,
    /// Each name with its value, without quotes.
    pub attributes: Vec<(Span, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// `until` is the tag that closes its parent.
    Unclosed {
        tag: Span,
        name: Span,
        until: Option<Span>,
    },
    Unopened {
        tag: Span,
        name: Span,
    },
}

#[derive(Debug, Default)]
pub struct Nesting {
    /// Each known opening tag with the end of its closing tag, in order.
    pub pairs: Vec<(Span, usize)>,
    pub problems: Vec<Problem>,
}

pub fn is_block(name: &str) -> bool {
    BLOCKS.contains(&name)
}

/// The tags that do not start where `is_quoted`.
pub fn find(text: &str, is_quoted: impl Fn(usize) -> bool) -> Vec<Tag> {
    let mut tags: Vec<Tag> = Vec::new();
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        if tags.last().is_none_or(|last| last.span.end <= at) && !is_quoted(at) {
            tags.extend(tag_at(text, at));
        }
    }
    tags
}

fn tag_at(text: &str, start: usize) -> Option<Tag> {
    let window = &text[start + 1..text.floor_char_boundary(start + MAX_TAG_BYTES)];
    let closing = window.strip_prefix('/');
    let (name, mut rest) = split_name(closing.unwrap_or(window))?;
    let mut attributes = Vec::new();
    loop {
        rest = rest.trim_start();
        let end = match (rest.strip_prefix('>'), rest.strip_prefix("/>")) {
            (Some(after), _) if closing.is_some() => Some((Form::Close, after)),
            (Some(after), _) => Some((Form::Open, after)),
            (_, after) => after.map(|after| (Form::Empty, after)),
        };
        if let Some((form, after)) = end {
            let span = Span::new(start, Span::of(text, after).start);
            return Some(Tag { form, span, name: Span::of(text, name), attributes });
        }
        let (key, after) = split_name(rest)?;
        let value;
        (value, rest) = split_value(after.trim_start().strip_prefix('=')?.trim_start())?;
        attributes.push((Span::of(text, key), Span::of(text, value)));
    }
}

fn split_name(text: &str) -> Option<(&str, &str)> {
    let length = text.bytes().take_while(|it| it.is_ascii_alphanumeric() || b"-_".contains(it));
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        .then(|| text.split_at(length.count()))
}

fn split_value(text: &str) -> Option<(&str, &str)> {
    let Some(quote) = text.chars().next().filter(|it| matches!(it, '"' | '\'')) else {
        return Some(text.split_at(text.find([' ', '>', '/', '<'])?));
    };
    // Authors quote inside quotes, so a value ends at the quote that the tag can go on from.
    let inside = &text[1..];
    let goes_on = |after: &str| {
        let next = after.trim_start();
        next.starts_with('>')
            || next.starts_with("/>")
            || (next.len() < after.len()
                && split_name(next).is_some_and(|(_, rest)| rest.starts_with('=')))
    };
    let mut quotes = inside.match_indices(quote).take(9);
    let (end, _) = quotes.find(|&(at, _)| goes_on(&inside[at + 1..]))?;
    // A quote that was never closed must not swallow the tags after it.
    (!inside[..end].contains("</")).then(|| (&inside[..end], &inside[end + 1..]))
}

pub fn nesting(text: &str, tags: &[Tag]) -> Nesting {
    let plain = pair(text, tags, false);
    if plain.problems.is_empty() {
        return plain;
    }
    // Among tags of one name, only indentation tells which one lost its partner.
    let indented = pair(text, tags, true);
    if indented.problems.len() <= plain.problems.len() { indented } else { plain }
}

fn pair(text: &str, tags: &[Tag], by_indentation: bool) -> Nesting {
    let indent = |tag: &Tag| {
        let before = lines::before(text, tag.span.start);
        before.trim_start().is_empty().then_some(before.len())
    };
    // A tag in mid-sentence may be a word of that sentence.
    let is_meant = |tag: &Tag| {
        let before = lines::before(text, tag.span.start).trim_end();
        let after = lines::after(text, tag.span.end);
        let goes_on = after.starts_with([',', '.'])
            || after.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_lowercase));
        let is_word = tag.attributes.is_empty() || goes_on && before.ends_with(char::is_alphabetic);
        !is_word || before.is_empty() || before.ends_with('>')
    };
    let unclosed = |tag: &Tag, until| Problem::Unclosed { tag: tag.span, name: tag.name, until };
    let is_known = |tag: &&Tag| is_block(&text[tag.name]) || LEAVES.contains(&&text[tag.name]);
    let mut nesting = Nesting::default();
    let mut open: Vec<&Tag> = Vec::new();
    for tag in tags.iter().filter(is_known) {
        match tag.form {
            Form::Empty => {}
            Form::Open => open.push(tag),
            Form::Close => {
                let same = (open.len().saturating_sub(MAX_DEPTH)..open.len()).rev();
                let mut same = same.filter(|&at| text[open[at].name] == text[tag.name]);
                let own = if by_indentation { indent(tag) } else { None };
                let aligned = same.clone().find(|&at| own.is_some() && indent(open[at]) == own);
                let Some(at) = aligned.or_else(|| same.next()) else {
                    nesting.problems.push(Problem::Unopened { tag: tag.span, name: tag.name });
                    continue;
                };
                let inner = open.drain(at + 1..).filter(|it| is_meant(it));
                nesting.problems.extend(inner.map(|it| unclosed(it, Some(tag.span))));
                nesting.pairs.extend(open.pop().map(|opener| (opener.span, tag.span.end)));
            }
        }
    }
    // Where nothing is ever closed, a bare `<task>` is a slot to fill.
    let is_markup = |tag: &&Tag| !nesting.pairs.is_empty() || !tag.attributes.is_empty();
    let left: Vec<_> = open.into_iter().filter(|it| is_meant(it)).filter(is_markup).collect();
    nesting.problems.extend(left.into_iter().map(|it| unclosed(it, None)));
    nesting.pairs.sort_unstable();
    nesting
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(text: &str) -> Vec<&str> {
        let problems = nesting(text, &find(text, |_| false)).problems.into_iter();
        problems
            .map(|(Problem::Unclosed { tag, .. } | Problem::Unopened { tag, .. })| &text[tag])
            .collect()
    }

    #[test]
    fn attributes_hold_brackets_quotes_and_line_breaks() {
        let text = "<check\n  if=\"age >= 24 or x == \"é\" here\" n=2>a < b</check>";
        let tags = find(text, |_| false);
        assert_eq!(&text[tags[0].attributes[0].1], "age >= 24 or x == \"é\" here");
        assert_eq!(&text[tags[0].attributes[1].1], "2");
        assert_eq!(problems(text), [""; 0]);
    }

    #[test]
    fn the_tag_that_lost_its_partner_is_blamed() {
        let text =
            "<step n=\"1\">\n <check if=\"a\">\n  <check if=\"b\">\n </check>\n</step>\n</step>";
        assert_eq!(problems(text), ["<check if=\"b\">", "</step>"]);
    }

    #[test]
    fn tags_named_in_prose_are_words() {
        assert_eq!(problems("<step n=\"1\">Run each <action> in turn</step>"), [""; 0]);
        assert_eq!(problems("Usage:\n<task>\n"), [""; 0]);
    }
}
