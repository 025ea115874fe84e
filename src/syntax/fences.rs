//! Code fences as a language model reads them.
//!
//! Prompts nest fences of equal length and put them between XML tags, where CommonMark sees
//! neither. Here a fence line with an info string always opens a level.

use super::{Span, lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fence {
    /// The opening line from its first backtick or tilde.
    pub opener: Span,
    pub language: Span,
    pub body: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fences {
    /// The outermost closed fences, in order.
    pub closed: Vec<Fence>,
    /// The first fence that nothing closes. Its body runs to the next fence, or to the end.
    pub unclosed: Option<Fence>,
}

#[derive(Clone, Copy)]
struct FenceLine {
    line: Span,
    marker: Span,
    info: Span,
}

impl Fences {
    pub fn find(text: &str) -> Self {
        let mut found = fence_lines(text);
        let (closed, open) = pair(text, &found, true);
        let Some(left_open) = open else {
            return Self { closed, unclosed: None };
        };
        // A fence may quote an opening line, which is content to CommonMark.
        if let (closed, None) = pair(text, &found, false)
            && closed.iter().all(|fence| !swallows_prose(text, fence, &found))
        {
            return Self { closed, unclosed: None };
        }
        let culprit = culprit(text, &found, left_open);
        let opener = found.remove(culprit);
        let end = found.get(culprit).map_or(text.len(), |next| next.line.start);
        Self { closed: pair(text, &found, true).0, unclosed: Some(fence(text, opener, end)) }
    }

    pub fn at(&self, offset: usize) -> Option<&Fence> {
        let index = self.closed.partition_point(|fence| fence.body.end <= offset);
        self.closed.get(index).filter(|fence| fence.body.contains(offset))
    }

    pub fn bodies(&self) -> Vec<Span> {
        self.closed.iter().map(|fence| fence.body).collect()
    }
}

fn fence_lines(text: &str) -> Vec<FenceLine> {
    let mut found = Vec::new();
    let mut next = 0;
    let mut starts: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), "```")
        .chain(memchr::memmem::find_iter(text.as_bytes(), "~~~"))
        .collect();
    starts.sort_unstable();
    for start in starts {
        if start < next {
            continue;
        }
        let line = lines::line_at(text, start);
        next = line.end;
        let lead = &text[line.start..start];
        let rest = &text[start..line.end];
        let character = if rest.starts_with('`') { '`' } else { '~' };
        let info = rest.trim_start_matches(character);
        let is_container = |c: char| c.is_ascii_digit() || " \t>-*+.)\u{feff}".contains(c);
        if lead.chars().all(is_container) && !info.contains(character) {
            let marker = Span::at(start, rest.len() - info.len());
            found.push(FenceLine { line, marker, info: Span::of(text, info.trim()) });
        }
    }
    found
}

/// The closed fences, and the index of the first line left open.
fn pair(text: &str, found: &[FenceLine], nesting: bool) -> (Vec<Fence>, Option<usize>) {
    let mut closed = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    for (index, line) in found.iter().enumerate() {
        let Some(&innermost) = open.last() else {
            open.push(index);
            continue;
        };
        let closes = |opener: usize| text[line.marker].starts_with(&text[found[opener].marker]);
        if !closes(innermost) {
            continue;
        }
        // A closer may be followed at once by the end of a tag or an instruction.
        if text[line.info].starts_with(|first: char| first.is_alphanumeric() || first == '{') {
            if nesting {
                open.push(index);
            }
            continue;
        }
        open.pop();
        if open.is_empty() {
            closed.push(fence(text, found[innermost], line.line.start));
        }
    }
    (closed, open.first().copied())
}

fn fence(text: &str, opener: FenceLine, end: usize) -> Fence {
    let language = text[opener.info].split(char::is_whitespace).next().unwrap_or_default();
    Fence {
        opener: Span::new(opener.marker.start, opener.line.end),
        language: Span::at(opener.info.start, language.len()),
        body: Span::new(lines::with_ending(text, opener.line).end.min(end), end),
    }
}

/// Whether a fence holds an opening line at its own indentation, with code after it.
fn swallows_prose(text: &str, fence: &Fence, found: &[FenceLine]) -> bool {
    let first = found.partition_point(|line| line.line.start < fence.body.start);
    let marker = found[first - 1].marker;
    let is_markdown = matches!(&text[fence.language], "markdown" | "md");
    found[first..].iter().take_while(|line| line.line.start < fence.body.end).any(|line| {
        let has_code = !text[line.line.end..fence.body.end].trim().is_empty();
        text[line.marker] == text[marker] && (has_code || !is_markdown)
    })
}

/// A missing closer shifts every later pair, so the line left open is often innocent. The culprit
/// is the one without which the others pair most naturally.
fn culprit(text: &str, found: &[FenceLine], left_open: usize) -> usize {
    const MAX_SUSPECTS: usize = 16;
    let mut suspects = oddities(text, found.iter());
    suspects.truncate(MAX_SUSPECTS);
    suspects.push(left_open);
    let oddities_without = |&suspect: &usize| {
        oddities(text, found[..suspect].iter().chain(&found[suspect + 1..])).len()
    };
    suspects.into_iter().min_by_key(oddities_without).unwrap_or(left_open)
}

/// For each line that looks out of place, the index of the opener around it; then those left open.
fn oddities<'a>(text: &str, found: impl Iterator<Item = &'a FenceLine>) -> Vec<usize> {
    let (mut odd, mut open) = (Vec::new(), Vec::<(usize, &FenceLine)>::new());
    for (index, line) in found.enumerate() {
        match open.last() {
            None => open.push((index, line)),
            Some((_, opener)) if !text[line.marker].starts_with(&text[opener.marker]) => {}
            Some(&(outer, _)) if !line.info.is_empty() => {
                odd.push(outer);
                open.push((index, line));
            }
            Some(&(outer, _)) => {
                odd.extend(looks_like_an_opener(text, line).then_some(outer));
                open.pop();
            }
        }
    }
    odd.extend(open.iter().map(|(index, _)| index));
    odd
}

/// An opener gives itself away: a blank line or a colon before it, and text right after.
fn looks_like_an_opener(text: &str, line: &FenceLine) -> bool {
    let previous = text[..line.line.start].strip_suffix('\n').unwrap_or_default();
    let previous = previous.strip_suffix('\r').unwrap_or(previous);
    let previous = lines::before(previous, previous.len()).trim_end_matches([' ', '*']);
    let next = lines::after(text, lines::with_ending(text, line.line).end);
    (previous.is_empty() || previous.ends_with(':')) && !next.trim().is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unclosed_line(text: &str) -> Option<usize> {
        Fences::find(text).unclosed.map(|fence| text[..fence.opener.start].lines().count() + 1)
    }

    #[test]
    fn nested_fences_are_one_fence() {
        for text in ["```md\n```sh\nls\n```\n```\n", "````\n```sh\n````\n", "- ```\n  a\n  ```"] {
            let fences = Fences::find(text);
            assert_eq!((fences.closed.len(), fences.unclosed), (1, None), "{text}");
        }
    }

    #[test]
    fn the_fence_that_lost_its_closer_is_named() {
        assert_eq!(unclosed_line("a\n```js\nx\n"), Some(2));
        assert_eq!(unclosed_line("```js\nx\n\ntext\n\n```sh\nls\n```\n"), Some(1));
        assert_eq!(unclosed_line("```js\nx\n\ntext\n\n```\nls\n```\n\nend\n"), Some(1));
        assert_eq!(unclosed_line("```js\nx\n```\n\n```\nls\n"), Some(5));
        let stray_then_bare = "```\n\ntext\n```js\nx\n```\n\n```\na\n```\n\n```\nb\n```\n";
        assert_eq!(unclosed_line(stray_then_bare), Some(1));
        assert_eq!(unclosed_line("```md\n```md\nx\n```\n\nto:\n```\na\n```\n"), Some(1));
    }

    #[test]
    fn inline_triple_backticks_are_no_fence() {
        assert_eq!(Fences::find("```a``` and\nsee ```\n"), Fences::default());
    }
}
