//! The stretches of a template that are not plain text. Faulty markup is read as it was meant,
//! so that it stays out of the document too.

use super::values;
use crate::syntax::fences::Fences;
use crate::syntax::markup::{Block, Fault, Form, Problem, instruction_end};
use crate::syntax::{Parsers, Span, inline_code, lines};

pub struct Piece<'a> {
    pub span: Span,
    pub kind: PieceKind<'a>,
}

pub enum PieceKind<'a> {
    Slot(&'a str),
    Instruction(&'a str),
    /// An example or a tag.
    Hidden,
    /// Kept unless the condition is known to differ from `wanted`.
    Condition {
        name: &'a str,
        wanted: bool,
    },
    Repeat {
        name: &'a str,
        body: Span,
    },
}

/// By start, so that a piece comes before those inside it.
pub fn find<'a>(text: &'a str, fences: &Fences, is_plain: bool) -> Vec<Piece<'a>> {
    let markup = Parsers::default().markup(text, &fences.bodies());
    let mut pieces = Vec::new();
    for block in &markup.blocks {
        add_block(text, fences, block, &mut pieces);
    }
    let mut covered = 0;
    for problem in &markup.problems {
        if problem.span.start >= covered
            && let Some(piece) = faulty(text, fences, problem)
        {
            covered = piece.span.end;
            pieces.push(piece);
        }
    }
    let quoted = inline_code::find(text);
    let is_quoted = |at| Span::find(&quoted, at).is_some();
    let is_code = |at| is_quoted(at) || fences.at(at).is_some();
    if is_plain {
        add_slots(text, is_quoted, &mut pieces);
        add_comments(text, is_code, &mut pieces);
    } else {
        add_slots(text, is_code, &mut pieces);
    }
    pieces.sort_by_key(|piece| (piece.span.start, std::cmp::Reverse(piece.span.end)));
    pieces
}

fn hidden<'a>(span: Span) -> Piece<'a> {
    Piece { span, kind: PieceKind::Hidden }
}

fn add_block<'a>(text: &'a str, fences: &Fences, block: &Block, pieces: &mut Vec<Piece<'a>>) {
    let (span, name) = (block.span(), &text[block.name]);
    match (block.form, block.close) {
        (Form::Instruction, _) => pieces.push(Piece { span, kind: PieceKind::Instruction(name) }),
        (Form::Label, _) if name.ends_with(" ONLY") || name == "IF APPLICABLE" => {
            pieces.push(Piece { span, kind: PieceKind::Instruction(name) });
        }
        (Form::Label | Form::Placeholder, _) => {}
        (Form::Example, None) => pieces.push(hidden(with_labelled_fence(text, fences, span))),
        (Form::Example, _) | (_, None) => pieces.push(hidden(span)),
        (Form::Repeat, Some(close)) => add_repeat(text, name, block.open, close, pieces),
        (Form::Condition, Some(close)) => add_condition(name, true, block.open, close, pieces),
    }
}

fn add_repeat<'a>(text: &str, name: &'a str, open: Span, close: Span, pieces: &mut Vec<Piece<'a>>) {
    let (open, close) =
        (own_lines(text, open).unwrap_or(open), own_lines(text, close).unwrap_or(close));
    let body = Span::new(open.end, close.start.max(open.end));
    pieces.push(Piece {
        span: Span::new(open.start, close.end),
        kind: PieceKind::Repeat { name, body },
    });
}

fn add_condition<'a>(
    name: &'a str,
    wanted: bool,
    open: Span,
    close: Span,
    pieces: &mut Vec<Piece<'a>>,
) {
    let condition = Piece {
        span: Span::new(open.start, close.end),
        kind: PieceKind::Condition { name, wanted },
    };
    pieces.extend([condition, hidden(open), hidden(close)]);
}

/// `span` with its indentation and line ending, if nothing else is on its lines.
pub fn own_lines(text: &str, span: Span) -> Option<Span> {
    let (before, after) = (lines::before(text, span.start), lines::after(text, span.end));
    let line = Span::new(span.start - before.len(), span.end + after.len());
    (before.trim().is_empty() && after.trim().is_empty()).then(|| lines::with_ending(text, line))
}

/// An example with no closer may be the label of the fence right after it.
fn with_labelled_fence(text: &str, fences: &Fences, label: Span) -> Span {
    let next = Span::of(text, text[label.end..].trim_start()).start;
    match fences.closed.binary_search_by_key(&next, |fence| fence.opener.start) {
        Ok(at) => Span::new(label.start, lines::line_at(text, fences.closed[at].body.end).end),
        Err(_) => label,
    }
}

fn faulty<'a>(text: &'a str, fences: &Fences, problem: &Problem) -> Option<Piece<'a>> {
    let span = problem.span;
    match (problem.form, &problem.fault) {
        (Form::Instruction, Fault::Unclosed { .. } | Fault::Malformed { .. }) => {
            let end = instruction_end(text, fences, problem);
            let words = text[span.end..end].trim_end_matches(']').trim();
            Some(Piece { span: Span::new(span.start, end), kind: PieceKind::Instruction(words) })
        }
        (Form::Instruction, Fault::Unopened) if !problem.in_code => Some(hidden(span)),
        (
            Form::Repeat | Form::Condition | Form::Example,
            Fault::Unclosed { .. } | Fault::Unopened,
        ) => Some(hidden(span)),
        _ => None,
    }
}

/// Placeholders, and the `{{#if x}}` and `{{#each x}}` blocks of plain templates.
fn add_slots<'a>(text: &'a str, is_sample: impl Fn(usize) -> bool, pieces: &mut Vec<Piece<'a>>) {
    let mut open: Vec<(&str, &str, Span)> = Vec::new();
    for (span, name) in values::slots(text) {
        let tag = name.strip_prefix('#').and_then(|tag| tag.split_once(' '));
        match (name, tag) {
            _ if is_sample(span.start) => pieces.push(Piece { span, kind: PieceKind::Slot(name) }),
            (_, Some((keyword @ ("if" | "unless" | "each"), subject))) => {
                open.push((keyword, subject.trim(), span));
            }
            ("/if" | "/unless" | "/each" | "else", _) if text[span].starts_with("{{") => {
                let Some((keyword, subject, opener)) = open.pop() else {
                    pieces.push(hidden(span));
                    continue;
                };
                // `else` ends one branch and is the opener of the other.
                let close = if name == "else" { Span::empty(span.start) } else { span };
                match keyword {
                    "each" => add_repeat(text, subject, opener, close, pieces),
                    _ => add_condition(subject, keyword == "if", opener, close, pieces),
                }
                if name == "else" {
                    open.push((if keyword == "unless" { "if" } else { "unless" }, subject, span));
                }
            }
            _ => pieces.push(Piece { span, kind: PieceKind::Slot(name) }),
        }
    }
    pieces.extend(open.into_iter().map(|(_, _, span)| hidden(span)));
    pieces.retain(|piece| !piece.span.is_empty());
}

/// A plain template writes its guidance in HTML comments.
fn add_comments<'a>(text: &'a str, is_code: impl Fn(usize) -> bool, pieces: &mut Vec<Piece<'a>>) {
    let mut end = 0;
    for (start, opener) in text.match_indices("<!--") {
        if start < end || is_code(start) {
            continue;
        }
        let Some((words, _)) = text[start + opener.len()..].split_once("-->") else { break };
        end = start + opener.len() + words.len() + "-->".len();
        pieces.push(Piece {
            span: Span::new(start, end),
            kind: PieceKind::Instruction(words.trim()),
        });
    }
}
