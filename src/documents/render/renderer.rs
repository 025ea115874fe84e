//! Writes text with its markup worked out.

use anyhow::{Result, ensure};

use super::pieces::{self, Piece, PieceKind};
use super::values::Values;
use crate::project::MAX_FILE_BYTES;
use crate::syntax::fences::Fences;
use crate::syntax::{Span, lines};

const MAX_DEPTH: usize = 32;

pub struct Renderer {
    pub values: Values,
    pub guidance: bool,
    /// In a plain template, HTML comments are instructions and single braces make a placeholder.
    pub is_plain: bool,
    depth: usize,
    /// The work done on copies so far, in bytes of template.
    repeated: usize,
}

struct Page<'a> {
    text: &'a str,
    fences: Fences,
    pieces: Vec<Piece<'a>>,
}

#[derive(Default)]
struct Output {
    text: String,
    /// Something was cut just before, so the white space that follows may be one gap too many.
    after_cut: bool,
}

impl Renderer {
    pub fn new(values: Values, guidance: bool) -> Self {
        Self { values, guidance, is_plain: false, depth: 0, repeated: 0 }
    }

    pub fn text(&mut self, text: &str) -> Result<String> {
        let fences = Fences::find(text);
        let page = Page { text, pieces: pieces::find(text, &fences, self.is_plain), fences };
        let mut out = Output::default();
        self.write(&page, Span::new(0, text.len()), &mut out)?;
        Ok(out.text)
    }

    /// Calls `write` for each copy of the repeat `name`, whose template is `size` bytes long.
    pub fn repeat(
        &mut self,
        name: &str,
        size: usize,
        mut write: impl FnMut(&mut Self, usize) -> Result<()>,
    ) -> Result<()> {
        ensure!(self.depth < MAX_DEPTH, "repeats are nested more than {MAX_DEPTH} deep");
        let (count, outer) = (self.values.count(name)?, self.values.copies.len());
        self.depth += 1;
        for copy in 0..count.unwrap_or(1) {
            self.repeated += if copy > 0 { size + 1 } else { 0 };
            ensure!(self.repeated < MAX_FILE_BYTES, "the repeats make too large a document");
            self.values.copies.extend(count.map(|_| copy));
            write(self, copy)?;
            self.values.copies.truncate(outer);
        }
        self.depth -= 1;

        Ok(())
    }

    fn write(&mut self, page: &Page, span: Span, out: &mut Output) -> Result<()> {
        let text = page.text;
        let first = page.pieces.partition_point(|piece| piece.span.start < span.start);
        let mut at = span.start;
        for piece in page.pieces[first..].iter().take_while(|piece| piece.span.start < span.end) {
            if piece.span.start < at {
                continue;
            }
            out.push(&text[at..piece.span.start]);
            at = piece.span.end;
            let fence = page.fences.at(piece.span.start).map(|fence| &text[fence.language]);
            match piece.kind {
                PieceKind::Slot(key) => match self.values.get(key) {
                    // In code, single braces are the language's own.
                    Some(value)
                        if text[piece.span].starts_with("{{")
                            || (self.is_plain && fence.is_none()) =>
                    {
                        let value = escaped(value, text, piece.span, fence, &out.text);
                        out.push(&value);
                    }
                    _ => out.push(&text[piece.span]),
                },
                PieceKind::Repeat { name, body } => {
                    self.repeat(name, body.len(), |renderer, _| {
                        out.after_cut = true;
                        renderer.write(page, body, out)
                    })?;
                    out.after_cut = true;
                }
                PieceKind::Condition { name, wanted }
                    if self.values.holds(name) != Some(!wanted) =>
                {
                    at = piece.span.start;
                }
                PieceKind::Instruction(words) if self.guidance => {
                    let is_inline = pieces::own_lines(text, piece.span).is_none();
                    match fence {
                        // Only a whole line can be a comment in a diagram.
                        Some("mermaid") if is_inline => at = out.cut(text, piece.span),
                        Some("mermaid") => out.push(&format!("%% {}", comment(words, true))),
                        _ => out.push(&comment(words, is_inline)),
                    }
                }
                _ => at = out.cut(text, piece.span),
            }
        }
        out.push(&text[at.min(span.end)..span.end]);
        Ok(())
    }
}

impl Output {
    fn push(&mut self, mut text: &str) {
        let ends_paragraph = self.text.is_empty() || self.text.ends_with("\n\n");
        if self.after_cut && ends_paragraph {
            text = text.trim_start_matches('\n');
        }
        self.after_cut &= text.is_empty();
        self.text += text;
    }

    /// Leaves `span` out along with the white space that it needed, and says where to go on.
    fn cut(&mut self, text: &str, span: Span) -> usize {
        self.after_cut = true;
        let (line, rest) =
            (lines::before(&self.text, self.text.len()), lines::after(text, span.end));
        let is_lead = |it: char| it.is_ascii_digit() || " \t-*+.>".contains(it);
        if !rest.trim().is_empty() {
            let has_gap = line.is_empty() || line.ends_with([' ', '\t']);
            return span.end + if has_gap { lines::indentation(rest).len() } else { 0 };
        }
        let rest = Span::at(span.end, rest.len());
        // A list item that held nothing else goes too.
        if line.trim().is_empty() || (line.chars().all(is_lead) && is_list_marker(line.trim())) {
            self.text.truncate(self.text.len() - line.len());
            return lines::with_ending(text, rest).end;
        }
        self.text.truncate(self.text.trim_end_matches([' ', '\t']).len());
        rest.end
    }
}

pub fn is_list_marker(word: &str) -> bool {
    let number = word.strip_suffix(['.', ')']).filter(|it| !it.is_empty());
    matches!(word, "-" | "*" | "+")
        || number.is_some_and(|it| it.bytes().all(|it| it.is_ascii_digit()))
}

/// `words` as an HTML comment that they cannot close, and that holds no markup of its own.
pub fn comment(words: &str, on_one_line: bool) -> String {
    let words = words.trim().replace("-->", "--&gt;").replace("--!>", "--!&gt;");
    let words = words.replace("[[LLM:", "(").replace("[[", "(").replace("]]", ")");
    if on_one_line || !words.contains('\n') {
        format!("<!-- {} -->", one_line(&words))
    } else {
        format!("<!--\n{words}\n-->")
    }
}

pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `value` in a form that keeps the table, heading, list or diagram around `slot` whole.
fn escaped(value: &str, text: &str, slot: Span, fence: Option<&str>, written: &str) -> String {
    let line = lines::before(written, written.len());
    let before = lines::before(text, slot.start);
    match fence {
        Some("mermaid") if pieces::own_lines(text, slot).is_none() => {
            let entity = |character: char| {
                if "\"#;<>[](){}|".contains(character) {
                    format!("#{};", character as u32)
                } else {
                    character.to_string()
                }
            };
            one_line(value).chars().map(entity).collect()
        }
        None if before.trim_start().starts_with('|') => {
            value.replace('|', "\\|").replace('\n', "<br>")
        }
        None if before.starts_with('#') => one_line(value),
        _ => {
            let marker = line.split_whitespace().next().filter(|word| is_list_marker(word));
            let hang = " ".repeat(marker.map_or(0, |marker| marker.len() + 1));
            value.replace('\n', &format!("\n{}{hang}", lines::indentation(line)))
        }
    }
}
