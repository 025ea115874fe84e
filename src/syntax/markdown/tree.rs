//! A document's text line by line, each line with its place in the CommonMark tree.

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::Markdown;
use crate::syntax::{Span, lines};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Block {
    #[default]
    Text,
    Heading(u8),
    Cell {
        column: usize,
        is_header: bool,
    },
    /// Inside a fence.
    Code,
}

/// One line of a block, or one table cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Without the markers of lists, quotes, headings and tables.
    pub span: Span,
    pub block: Block,
    /// The `-` or `3.` of the list item that this line starts.
    pub marker: Option<Span>,
    /// How many lists it is in.
    pub depth: usize,
    /// What is inside the bold text that holds its first word.
    pub strong: Option<Span>,
}

#[derive(Debug, Default)]
pub struct Tree {
    /// In the order of the text. Front matter and comments have none.
    pub lines: Vec<Line>,
}

impl Line {
    pub fn is_heading(&self) -> bool {
        matches!(self.block, Block::Heading(_))
    }
}

impl Tree {
    /// Both come from one pass of the parser.
    pub fn parse(text: &str) -> (Markdown, Self) {
        let mut builder = Builder { text, ..Builder::default() };
        let markdown = Markdown::parse_visiting(text, |event, span| builder.visit(event, span));
        (markdown, Self { lines: builder.lines })
    }

    pub fn line_at(&self, offset: usize) -> Option<&Line> {
        let index = self.lines.partition_point(|it| it.span.end <= offset);
        self.lines.get(index).filter(|it| it.span.contains(offset))
    }

    /// The lines that start in `span`.
    pub fn within(&self, span: Span) -> &[Line] {
        let index = |at: usize| self.lines.partition_point(|it| it.span.start < at);
        &self.lines[index(span.start)..index(span.end.max(span.start))]
    }
}

#[derive(Default)]
struct Builder<'a> {
    text: &'a str,
    lines: Vec<Line>,
    /// Whether the last line goes on.
    is_open: bool,
    block: Block,
    marker: Option<Span>,
    depth: usize,
    column: usize,
    is_in_header: bool,
    /// In code or HTML, whose events hold whole lines.
    is_raw: bool,
    is_in_comment: bool,
}

impl Builder<'_> {
    fn visit(&mut self, event: &Event, span: Span) {
        match event {
            Event::Text(_) | Event::Html(_) if self.is_raw => self.add_raw(span),
            Event::Start(Tag::Strong) => {
                let text = self.text;
                let line = self.extend(Span::empty(span.start));
                if line.strong.is_none() && !text[line.span].contains(char::is_alphabetic) {
                    let inside = lines::after(&text[..span.end - 2], span.start + 2);
                    line.strong = Some(Span::of(text, inside));
                }
            }
            Event::Start(Tag::Emphasis | Tag::Link { .. } | Tag::Image { .. }) => {
                self.extend(Span::empty(span.start));
            }
            Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link | TagEnd::Image) => {
                self.extend(Span::empty(span.end));
            }
            Event::Text(_) | Event::Code(_) | Event::FootnoteReference(_) => _ = self.extend(span),
            Event::InlineHtml(_) => {}
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => {
                self.depth -= usize::from(matches!(tag, TagEnd::List(_)));
                self.column += usize::from(*tag == TagEnd::TableCell);
                self.marker.take_if(|_| *tag == TagEnd::Item);
                (self.is_open, self.is_raw, self.block) = (false, false, Block::Text);
            }
            _ => self.is_open = false,
        }
    }

    fn start(&mut self, tag: &Tag, span: Span) {
        self.is_open = false;
        match tag {
            Tag::List(_) => self.depth += 1,
            Tag::Item => {
                let marker = self.text[span].split_whitespace().next();
                self.marker = marker.map(|it| Span::of(self.text, it));
            }
            Tag::Heading { level, .. } => self.block = Block::Heading(*level as u8),
            Tag::TableHead => (self.column, self.is_in_header) = (0, true),
            Tag::TableRow => (self.column, self.is_in_header) = (0, false),
            Tag::TableCell => {
                self.block = Block::Cell { column: self.column, is_header: self.is_in_header };
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                (self.is_raw, self.block) = (true, Block::Code)
            }
            // In these documents, text that is indented or follows a tag is seldom code.
            Tag::CodeBlock(_) | Tag::HtmlBlock => {
                self.is_raw = true;
                self.is_in_comment = self.text[span].trim_start().starts_with("<!--");
            }
            _ => {}
        }
    }

    fn add_raw(&mut self, span: Span) {
        if self.is_in_comment && self.block != Block::Code {
            return;
        }
        for line in lines::spans(&self.text[span]).filter(|it| !it.is_empty()) {
            self.extend(line.shifted(span.start as isize));
            self.is_open = false;
        }
    }

    fn extend(&mut self, span: Span) -> &mut Line {
        if !std::mem::replace(&mut self.is_open, true) {
            let (block, marker, depth) = (self.block, self.marker.take(), self.depth);
            self.lines.push(Line { span, block, marker, depth, strong: None });
        }
        let line = self.lines.last_mut().expect("a line is open");
        line.span.end = line.span.end.max(span.end);
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_know_their_place_whatever_the_line_ends() {
        let text =
            "## *A* ##\n\n1. __b:__ c\n   - d\n\n<!-- no -->\n\ne | f\n-|-\ng | h\n\n```\ni\n```\n";
        for ending in ["\n", "\r\n", "\r"] {
            let text = text.replace('\n', ending);
            let lines = Tree::parse(&text).1.lines;
            let written: Vec<_> = lines.iter().map(|it| &text[it.span]).collect();
            assert_eq!(written, ["*A*", "__b:__ c", "d", "e", "f", "g", "h", "i"]);
            assert_eq!(
                [lines[1].marker, lines[1].strong].map(|it| &text[it.unwrap()]),
                ["1.", "b:"]
            );
            assert_eq!(lines[2].depth, 2);
            assert_eq!(lines[6].block, Block::Cell { column: 1, is_header: false });
            assert_eq!(lines[7].block, Block::Code);
        }
    }
}
