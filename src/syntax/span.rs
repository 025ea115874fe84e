use std::ops::{Index, Range};

/// A range of bytes in a document's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn at(start: usize, len: usize) -> Self {
        Self::new(start, start + len)
    }

    pub const fn empty(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// Where `part`, which must be a slice of `text`, lies in it.
    pub fn of(text: &str, part: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        debug_assert!(start + part.len() <= text.len());
        Self::at(start, part.len())
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    pub const fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub const fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub const fn contains(self, offset: usize) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Like `contains`, but a cursor just past the end counts too.
    pub const fn touches(self, offset: usize) -> bool {
        self.start <= offset && offset <= self.end
    }

    pub const fn covers(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub const fn meets(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// Like `meets`, but two that only adjoin do not count.
    pub const fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub const fn shifted(self, by: isize) -> Self {
        Self::new(self.start.wrapping_add_signed(by), self.end.wrapping_add_signed(by))
    }

    /// The one of `spans`, which are sorted and disjoint, that holds `offset`.
    pub fn find(spans: &[Self], offset: usize) -> Option<Self> {
        let index = spans.partition_point(|span| span.end <= offset);
        spans.get(index).copied().filter(|span| span.contains(offset))
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.range()]
    }
}

impl Index<Span> for String {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.range()]
    }
}
