//! The spanned tree that YAML and TOML both parse into.

use super::{Span, encoding, lines};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tree {
    pub root: Node,
    /// The first syntax error. Past it the tree is a guess.
    pub error: Option<SyntaxError>,
    /// Each repeated YAML key, with the key it repeats. In TOML that is a syntax error.
    pub duplicate_keys: Vec<(Span, Span)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// A value that would parse if it were in quotes.
    pub quotable: Option<Span>,
}

impl SyntaxError {
    /// Names what came along with text pasted from a chat or a web page, if that is the cause.
    /// `first_error` gives the offset at which a text fails to parse.
    pub fn or_pasted(self, text: &str, first_error: impl Fn(&str) -> Option<usize>) -> Self {
        const NO_BREAK_SPACE: &str = "\u{a0}";
        let blame = |span, message: &str| Self { span, message: message.into(), quotable: None };
        let line = lines::line_at(text, self.span.start);
        let opening = text.trim_start_matches(encoding::BOM).trim_start();
        if opening.starts_with("```") {
            let fence = lines::line_at(text, Span::of(text, opening).start);
            return blame(fence, "this is a Markdown code fence; remove it and its closing line");
        }
        let is_cause = |_: &usize| {
            first_error(&text.replace(NO_BREAK_SPACE, "  ")).is_none_or(|at| at > line.end)
        };
        match text[line].find(NO_BREAK_SPACE).filter(is_cause) {
            Some(at) => blame(
                Span::at(line.start + at, NO_BREAK_SPACE.len()),
                "this is a no-break space (U+00A0); type an ordinary one",
            ),
            None => self,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    /// The decoded text, whatever the type: `1.10` stays `1.10`.
    Scalar(ScalarType, String),
    List(Vec<Node>),
    Map(Vec<Entry>),
    /// An alias that is too large to expand.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarType {
    String,
    Integer,
    Float,
    Boolean,
    DateTime,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

impl Tree {
    /// Whether `offset` lies before any syntax error.
    pub fn parses_at(&self, offset: usize) -> bool {
        self.error.as_ref().is_none_or(|error| offset < error.span.start)
    }

    pub(super) fn shift(&mut self, by: isize) {
        self.root.shift(by);
        if let Some(error) = &mut self.error {
            error.span = error.span.shifted(by);
            error.quotable = error.quotable.map(|span| span.shifted(by));
        }
        for (repeat, first) in &mut self.duplicate_keys {
            (*repeat, *first) = (repeat.shifted(by), first.shifted(by));
        }
    }
}

impl Entry {
    pub fn name(&self) -> &str {
        self.key.text().unwrap_or_default()
    }
}

impl Node {
    /// A scalar's text, whatever its type.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(_, text) => Some(text),
            _ => None,
        }
    }

    /// A scalar's text if it is a string.
    pub fn string(&self) -> Option<&str> {
        if matches!(self.value, Value::Scalar(ScalarType::String, _)) { self.text() } else { None }
    }

    pub fn boolean(&self) -> Option<bool> {
        match &self.value {
            Value::Scalar(ScalarType::Boolean, text) => Some(text.eq_ignore_ascii_case("true")),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Value::List(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// A list's items; nothing for any other node.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// A list's items, or the node itself where one value stands for a list.
    pub fn one_or_many(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// A map's entries; nothing for any other node.
    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key.text() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn at(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn text_at(&self, keys: &[&str]) -> Option<&str> {
        self.at(keys)?.text()
    }

    pub fn items_at(&self, keys: &[&str]) -> &[Self] {
        self.at(keys).map_or(&[], Self::items)
    }

    /// A scalar's span without its quotes.
    pub fn content(&self, source: &str) -> Span {
        let written = &source[self.span];
        let unquoted = ["\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
        Span::of(source, unquoted.unwrap_or(written))
    }

    /// What the node is, for a message: "a list".
    pub fn describe(&self) -> &'static str {
        match self.value {
            Value::Null => "empty",
            Value::Scalar(ScalarType::String, _) => "a string",
            Value::Scalar(ScalarType::Integer | ScalarType::Float, _) => "a number",
            Value::Scalar(ScalarType::Boolean, _) => "a boolean",
            Value::Scalar(ScalarType::DateTime, _) => "a date",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
            Value::Opaque => "an alias",
        }
    }

    /// Visits this node and every value below it, with the keys that lead there.
    /// List items share their list's keys.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&[&'a str], &'a Self)) {
        self.walk_from(&mut Vec::new(), visit);
    }

    fn walk_from<'a>(
        &'a self,
        keys: &mut Vec<&'a str>,
        visit: &mut impl FnMut(&[&'a str], &'a Self),
    ) {
        visit(keys, self);
        for item in self.items() {
            item.walk_from(keys, visit);
        }
        for entry in self.entries() {
            keys.push(entry.name());
            entry.value.walk_from(keys, visit);
            keys.pop();
        }
    }

    /// The map that has a key at `offset`, the keys that lead to that map, and the entry.
    pub fn key_at(&self, offset: usize) -> Option<(Vec<&str>, &Self, &Entry)> {
        let mut found = None;
        self.walk(&mut |keys, node| {
            if let Some(entry) = node.entries().iter().find(|it| it.key.span.touches(offset)) {
                found = Some((keys.to_vec(), node, entry));
            }
        });
        found
    }

    fn shift(&mut self, by: isize) {
        self.span = self.span.shifted(by);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.shift(by)),
            Value::Map(entries) => entries.iter_mut().for_each(|entry| {
                entry.key.shift(by);
                entry.value.shift(by);
            }),
            _ => {}
        }
    }
}

/// Overwrites `span` with spaces, so that every other offset holds.
pub fn blank(text: &mut String, span: Span) {
    text.replace_range(span.range(), &" ".repeat(span.len()));
}
