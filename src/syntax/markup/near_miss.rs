//! Tells mistyped markup from prose that only resembles it.

use super::tokens::{Token, TokenKind};
use super::{Form, starts_line};
use crate::syntax::{Span, lines};

/// The span of a mistyped `[[LLM:`.
pub fn instruction(text: &str, token: Token) -> Option<Span> {
    let rest = lines::after(text, token.span.end);
    let at_line_start = starts_line(text, token.span.start);
    if token.kind == TokenKind::LooseInstruction {
        // `[LLM: a survey](url)` is a link, and `[LLM: note]` in a sentence is an aside.
        let closed = rest.find(']').map(|at| &rest[at..]);
        let is_remark = closed.is_some_and(|closed| {
            closed.starts_with("](")
                || (!closed.contains("]]") && (!at_line_start || !closed.trim_end().ends_with(']')))
        });
        return (text[token.span].starts_with("[[") || !is_remark).then_some(token.span);
    }
    let word = rest.split(|c: char| !c.is_ascii_alphabetic()).next()?;
    let tail = &rest[word.len()..];
    let through = |extra: usize| Span::new(token.span.start, token.span.end + word.len() + extra);
    if word != "LLM" {
        let is_typo = word.len() > 1 && strsim::damerau_levenshtein(word, "LLM") == 1;
        return (is_typo && tail.starts_with(':')).then(|| through(1));
    }
    if tail.starts_with(';') {
        return Some(through(1));
    }
    let content = tail.split("]]").next()?.trim().trim_end_matches('s');
    let is_mention = ["instruction", "block", "directive", "tag", "...", "…"].contains(&content);
    let has_text = tail.starts_with([' ', '\t']) || tail.is_empty();
    (has_text && (at_line_start || !is_mention)).then(|| through(0))
}

pub struct LooseTag {
    pub token: Token,
    /// `None` if the tag is valid, and only too free in form for the grammar.
    pub corrected: Option<String>,
}

/// The tag that the text at `head` was meant to be.
pub fn tag(text: &str, head: Span) -> Option<LooseTag> {
    let written = &text[head];
    let (form, keyword, opener, closer, tolerance) = match written.as_bytes()[0] {
        b'<' => (Form::Repeat, "REPEAT", "<<", ">>", 1),
        b'^' => (Form::Condition, "CONDITION", "^^", "^^", 2),
        _ => (Form::Example, "example", "@{", "}", 1),
    };
    let mut word = written.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    let mut closes = written.contains(['/', '\\']);
    let mut rest = lines::after(text, head.end);
    if word[..3].eq_ignore_ascii_case("end") {
        closes = true;
        word = &word[3..];
        if word.is_empty() {
            rest = rest.trim_start_matches([' ', '_', '-']);
            (word, rest) = rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        }
    }
    let fits = word.len() <= keyword.len() + tolerance
        && strsim::damerau_levenshtein(&word.to_lowercase(), &keyword.to_lowercase()) <= tolerance;
    if !fits {
        return None;
    }

    let kind = if closes { TokenKind::Close(form) } else { TokenKind::Open(form) };
    if written == "@{example"
        && rest.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit()).starts_with(':')
        && let Some(end) = balanced_end(text, head.end)
    {
        let token = Token { kind, span: Span::new(head.start, end) };
        return Some(LooseTag { token, corrected: None });
    }
    let delimiter = char::from(closer.as_bytes()[0]);
    let (argument, tail) = rest.split_at(rest.find(delimiter).unwrap_or(rest.trim_end().len()));
    let end = Span::of(text, tail.trim_start_matches(delimiter)).start;
    let stands_alone =
        starts_line(text, head.start) && tail.trim_matches([delimiter, ' ']).is_empty();
    let has_argument = argument.starts_with(':') || argument.contains("=\"");
    // `^^CONDITIONS^^` in a sentence names the markup, and `out << repeat` is code.
    let is_code = tail.trim().is_empty() && word != keyword;
    if is_code || !(stands_alone || has_argument || closes) {
        return None;
    }
    let argument = match argument.trim().trim_end_matches('/') {
        "" => String::new(),
        named if named.starts_with([':', '-']) => named.to_owned(),
        attributes if form == Form::Repeat && !closes => format!(" {attributes}"),
        name => format!(": {name}"),
    };
    let slash = if closes { "/" } else { "" };
    Some(LooseTag {
        token: Token { kind, span: Span::new(head.start, end) },
        corrected: Some(format!("{opener}{slash}{keyword}{argument}{closer}")),
    })
}

/// The end of an example whose text holds braces or runs over the lines of one paragraph.
fn balanced_end(text: &str, start: usize) -> Option<usize> {
    const REACH: usize = 2000;
    let near = &text[start..text.floor_char_boundary(start + REACH)];
    let mut depth = 1;
    for line in lines::spans(near).take_while(|&line| !near[line].trim().is_empty()) {
        for (at, brace) in near[line].match_indices(['{', '}']) {
            if near[..line.start + at].ends_with('@') {
                return None;
            }
            depth += if brace == "{" { 1 } else { -1 };
            if depth == 0 {
                return Some(start + line.start + at + 1);
            }
        }
    }
    None
}
