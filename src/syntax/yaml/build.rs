//! granit-parser's events, folded into a tree. No other module names that crate's parser.

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle};
use rustc_hash::FxHashMap;

use crate::syntax::Span;
use crate::syntax::data::{Entry, Node, ScalarType, Tree, Value};

/// The bytes of source that anchors and aliases may copy in one document.
const ALIAS_BUDGET: usize = 100_000;

pub struct Failure {
    pub offset: usize,
    pub kind: ErrorKind,
}

struct Collection {
    start: usize,
    is_map: bool,
    anchor: usize,
    children: Vec<Node>,
    spent_before: usize,
}

#[derive(Default)]
struct Builder {
    tree: Tree,
    open: Vec<Collection>,
    /// Each anchored node, with what a copy of it costs.
    anchors: FxHashMap<usize, (Node, usize)>,
    spent: usize,
}

/// The first document, as far as it parses.
pub fn build(text: &str) -> (Tree, Option<Failure>) {
    let mut builder = Builder::default();
    let mut options = Options::default();
    options.set_emit_comments(false);
    let mut parser = Parser::new_from_str_with_options(text, options);
    let mut failure = None;
    let mut end = 0;
    while let Some(next) = parser.next_event() {
        let (event, span) = match next {
            Ok(next) => next,
            Err(error) => {
                let offset = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(end));
                failure = Some(Failure { offset, kind: error.kind().clone() });
                break;
            }
        };
        let range = span.byte_range().unwrap_or(end..end);
        let span = Span::of(text, text.get(range).unwrap_or(&text[end..end]).trim_end());
        end = span.end;
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let value = scalar(value.into_owned(), style, span);
                builder.add(Node { span, value }, anchor_id, builder.spent);
            }
            Event::Alias { anchor_id, .. } => builder.alias(anchor_id, span),
            Event::SequenceStart { anchor_id, .. } => builder.begin(span, false, anchor_id),
            Event::MappingStart { anchor_id, .. } => builder.begin(span, true, anchor_id),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                builder.finish(matches!(&text[span], "]" | "}").then_some(span.end));
            }
            Event::DocumentEnd { .. } if !builder.tree.root.is_null() => break,
            _ => {}
        }
    }
    while !builder.open.is_empty() {
        builder.finish(None);
    }
    (builder.tree, failure)
}

impl Builder {
    fn begin(&mut self, span: Span, is_map: bool, anchor: usize) {
        let (start, spent_before) = (span.start, self.spent);
        self.open.push(Collection { start, is_map, anchor, children: Vec::new(), spent_before });
    }

    fn finish(&mut self, bracket_end: Option<usize>) {
        let Some(collection) = self.open.pop() else { return };
        let last = collection.children.iter().rev().find(|child| !child.span.is_empty());
        let end = bracket_end.or(last.map(|child| child.span.end)).unwrap_or_default();
        let span = Span::new(collection.start, end.max(collection.start));
        let value = if collection.is_map {
            Value::Map(self.entries(collection.children))
        } else {
            Value::List(collection.children)
        };
        self.add(Node { span, value }, collection.anchor, collection.spent_before);
    }

    fn entries(&mut self, children: Vec<Node>) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(children.len().div_ceil(2));
        let mut children = children.into_iter();
        while let Some(key) = children.next() {
            let value = children.next().filter(|value| !value.span.is_empty() || !value.is_null());
            let absent = Node { span: Span::empty(key.span.end), value: Value::Null };
            entries.push(Entry { key, value: value.unwrap_or(absent) });
        }
        if entries.len() > 1 {
            let mut seen = FxHashMap::default();
            for entry in &entries {
                let Some(name) = entry.key.text().filter(|&name| name != "<<") else { continue };
                let first = *seen.entry(name).or_insert(entry.key.span);
                if first != entry.key.span {
                    self.tree.duplicate_keys.push((entry.key.span, first));
                }
            }
        }
        entries
    }

    fn alias(&mut self, anchor: usize, span: Span) {
        let node = match self.anchors.get(&anchor) {
            Some((node, cost)) if self.spent + cost <= ALIAS_BUDGET => {
                self.spent += cost;
                node.clone()
            }
            _ => Node { span, value: Value::Opaque },
        };
        self.add(node, 0, self.spent);
    }

    fn add(&mut self, node: Node, anchor: usize, spent_before: usize) {
        let cost = 1 + node.span.len() + self.spent - spent_before;
        if anchor != 0 && self.spent + cost <= ALIAS_BUDGET {
            self.spent += cost;
            self.anchors.insert(anchor, (node.clone(), cost));
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.tree.root = node,
        }
    }
}

fn scalar(text: String, style: ScalarStyle, span: Span) -> Value {
    if !matches!(style, ScalarStyle::Plain { .. }) {
        return Value::Scalar(ScalarType::String, text);
    }
    let digits = text.trim_start_matches(['-', '+', '.']);
    let is_numeric = digits.starts_with(|first: char| first.is_ascii_digit());
    let scalar_type = match text.as_str() {
        _ if span.is_empty() => return Value::Null,
        "" | "~" | "null" | "Null" | "NULL" => return Value::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => ScalarType::Boolean,
        _ if is_numeric && text.parse::<i128>().is_ok() => ScalarType::Integer,
        _ if is_numeric && text.parse::<f64>().is_ok() => ScalarType::Float,
        _ => ScalarType::String,
    };
    Value::Scalar(scalar_type, text)
}
