//! A table of a `tickets.toml`, or a file's front matter, with the document it lies in.

use std::sync::Arc;

use super::ticket_words::Words;
use crate::project::{Document, Resolution};
use crate::syntax::data::{Node, ScalarType, Value};
use crate::syntax::{Span, lines};

#[derive(Clone, Debug)]
pub struct Record {
    pub document: Arc<Document>,
    /// The array of tables and the place in it; `None` for front matter.
    table: Option<(&'static str, usize)>,
}

/// What a Markdown file among the tickets is. Its front matter decides, not its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Leaf,
    Plan,
}

impl Role {
    pub fn of(front_matter: &Node) -> Option<Self> {
        if front_matter.text_at(&["type"]).is_some_and(|it| Words::LEAF_TYPES.known.contains(&it)) {
            return Some(Self::Leaf);
        }
        front_matter.get("ticket").map(|_| Self::Plan)
    }
}

/// An id as ids are compared: `6`, `"6"` and `"06"` are the same.
pub fn id_of(written: &str) -> Option<&str> {
    let is_id = !matches!(written, "" | "true" | "false")
        && written.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_number(written) {
        let zeros = written.bytes().take_while(|&digit| digit == b'0').count();
        return Some(&written[zeros.min(written.len() - 1)..]);
    }
    is_id.then_some(written)
}

pub fn is_number(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_integer(node: &Node) -> bool {
    matches!(node.value, Value::Scalar(ScalarType::Integer, _))
}

/// From a table's header to the end of the line of its last value.
pub fn extent(table: &Node, text: &str) -> Span {
    let mut end = table.span.end;
    table.walk(&mut |_, node| end = end.max(node.span.end));
    Span::new(table.span.start, lines::line_at(text, end).end)
}

impl Record {
    pub fn front_matter(document: Arc<Document>) -> Self {
        Self { document, table: None }
    }

    /// The `[[name]]` tables of a list.
    pub fn tables(document: &Arc<Document>, name: &'static str) -> Vec<Self> {
        let tables = document.facts.root().items_at(&[name]).iter().enumerate();
        let record = |(at, _)| Self { document: Arc::clone(document), table: Some((name, at)) };
        tables.filter(|(_, table)| table.is_map()).map(record).collect()
    }

    pub fn node(&self) -> &Node {
        let root = self.document.facts.root();
        self.table.map_or(root, |(name, at)| &root.items_at(&[name])[at])
    }

    /// Empty if the key is absent.
    pub fn text(&self, key: &str) -> &str {
        self.node().text_at(&[key]).unwrap_or_default()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.text(key).eq_ignore_ascii_case("true")
    }

    pub fn items(&self, key: &str) -> &[Node] {
        self.node().items_at(&[key])
    }

    pub fn id(&self) -> Option<&str> {
        id_of(self.text("id"))
    }

    /// The value of `key`, without quotes.
    pub fn span(&self, key: &str) -> Option<Span> {
        Some(self.node().get(key)?.content(self.document.text()))
    }

    /// The stretch that a finding about the whole record marks.
    pub fn mark(&self) -> Span {
        let first = || Some(self.node().entries().first()?.key.span);
        self.span("id").or_else(first).unwrap_or(self.node().span)
    }

    /// A table to the end of its last line, or the whole file.
    pub fn extent(&self) -> Span {
        let text = self.document.text();
        if self.table.is_some() { extent(self.node(), text) } else { Span::at(0, text.len()) }
    }

    /// A table is defined at its id, and front matter by its whole file.
    pub fn resolution(&self) -> Resolution {
        match self.table {
            Some(_) => Resolution::symbol(self.document.path.clone(), self.mark()),
            None => Resolution::file(self.document.path.clone(), None),
        }
    }

    pub fn is_in(&self, document: &Document) -> bool {
        self.document.path == document.path
    }
}
