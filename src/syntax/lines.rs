//! Lines and columns. A line ends at LF, CRLF or CR, as in LSP.

use super::Span;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    Bytes,
    #[default]
    Utf16,
    Characters,
}

impl Unit {
    fn width(self, character: char) -> usize {
        match self {
            Self::Bytes => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Characters => 1,
        }
    }

    fn measure(self, text: &str) -> usize {
        match self {
            Self::Characters => text.chars().count(),
            // Only a character of four bytes takes two units.
            Self::Utf16 if !text.is_ascii() => {
                text.chars().count()
                    + text.bytes().map(|it| u32::from(it >= 0xf0)).sum::<u32>() as usize
            }
            _ => text.len(),
        }
    }

    /// The bytes that `column` units of a line take, stopping at the line's end.
    pub fn bytes_in(self, line: impl Iterator<Item = char>, column: usize) -> usize {
        let mut counted = 0;
        line.take_while(|&character| {
            counted += self.width(character);
            counted <= column && !matches!(character, '\n' | '\r')
        })
        .map(char::len_utf8)
        .sum()
    }
}

/// A zero-based line and column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<usize>,
    /// Per `STRIDE` bytes of text, the UTF-16 units and characters before that point,
    /// so that a column on a very long line takes constant time.
    counts: Vec<(usize, usize)>,
}

const STRIDE: usize = 4096;

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain(breaks.map(|at| at + 1)).collect();
        let mut counts = vec![(0, 0)];
        for index in 0..text.len() / STRIDE {
            let [from, to] = [index, index + 1].map(|at| text.floor_char_boundary(at * STRIDE));
            let (units, characters) = counts[index];
            counts.push((
                units + Unit::Utf16.measure(&text[from..to]),
                characters + Unit::Characters.measure(&text[from..to]),
            ));
        }
        Self { starts, counts }
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// A line without its ending; empty at the end of the text if there is no such line.
    pub fn line(&self, text: &str, line: usize) -> Span {
        let start = self.starts.get(line).copied().unwrap_or(text.len());
        let end = self.starts.get(line + 1).copied().unwrap_or(text.len());
        Span::at(start, text[start..end].trim_end_matches(['\n', '\r']).len())
    }

    pub fn position(&self, text: &str, offset: usize, unit: Unit) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        let start = self.starts[line];
        let column = if offset - start < STRIDE || unit == Unit::Bytes {
            unit.measure(&text[start..offset])
        } else {
            self.units_before(text, offset, unit) - self.units_before(text, start, unit)
        };
        Position { line, column }
    }

    fn units_before(&self, text: &str, offset: usize, unit: Unit) -> usize {
        let (units, characters) = self.counts[offset / STRIDE];
        let rest = &text[text.floor_char_boundary(offset / STRIDE * STRIDE)..offset];
        unit.measure(rest) + if unit == Unit::Utf16 { units } else { characters }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, text: &str, position: Position, unit: Unit) -> usize {
        let line = self.line(text, position.line);
        line.start + unit.bytes_in(text[line].chars(), position.column)
    }
}

/// The line around `offset`, without its ending. Takes time in the line's length.
pub fn line_at(text: &str, offset: usize) -> Span {
    let bytes = text.as_bytes();
    let start = memchr::memrchr2(b'\n', b'\r', &bytes[..offset]).map_or(0, |at| at + 1);
    let end = memchr::memchr2(b'\n', b'\r', &bytes[offset..]).map_or(text.len(), |at| offset + at);
    Span::new(start, end)
}

/// `line` with its ending.
pub fn with_ending(text: &str, line: Span) -> Span {
    let ending = ["\r\n", "\n", "\r"].into_iter().find(|end| text[line.end..].starts_with(end));
    Span::new(line.start, line.end + ending.map_or(0, str::len))
}

/// Each line's span, without its ending.
pub fn spans(text: &str) -> impl Iterator<Item = Span> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
        let line = Span::at(start, memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
        start = with_ending(text, line).end;
        Some(line)
    })
}

/// The end of the first empty line after `offset`, else the end of the text.
pub fn next_empty(text: &str, offset: usize) -> usize {
    let rest = &text[text.ceil_char_boundary(offset)..];
    let empty = spans(rest).skip(1).find(|line| line.is_empty());
    empty.map_or(text.len(), |line| Span::of(text, rest).start + with_ending(rest, line).end)
}

/// How far context is read around a token, which keeps a very long line linear.
const REACH: usize = 400;

/// The text between `offset` and the start of its line, cut to a few hundred bytes.
pub fn before(text: &str, offset: usize) -> &str {
    let near = &text[text.ceil_char_boundary(offset.saturating_sub(REACH))..offset];
    &near[line_at(near, near.len())]
}

/// The text between `offset` and the end of its line, cut to a few hundred bytes.
pub fn after(text: &str, offset: usize) -> &str {
    let near = &text[offset..text.floor_char_boundary(offset + REACH)];
    &near[line_at(near, 0)]
}

/// The white space that starts `line`.
pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The line ending that new lines in this text should use.
pub fn ending(text: &str) -> &'static str {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(at) if text[..at].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_the_unit_and_all_three_endings() {
        let text = "a\r\nb\rc\n🧭é!";
        let index = LineIndex::new(text);
        for (unit, column) in [(Unit::Bytes, 6), (Unit::Utf16, 3), (Unit::Characters, 2)] {
            let position = Position { line: 3, column };
            assert_eq!(index.position(text, text.len() - 1, unit), position);
            assert_eq!(index.offset(text, position, unit), text.len() - 1);
        }
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let text = "🧭\r\nb";
        let offset = |line, column| {
            LineIndex::new(text).offset(text, Position { line, column }, Unit::Utf16)
        };
        assert_eq!([offset(0, 1), offset(0, 99), offset(9, 0)], [0, 4, text.len()]);
    }

    #[test]
    fn columns_on_a_long_line_are_exact() {
        let text = format!("é\n{}", "🧭a".repeat(5000));
        let position = LineIndex::new(&text).position(&text, text.len(), Unit::Utf16);
        assert_eq!(position, Position { line: 1, column: 15_000 });
    }
}
