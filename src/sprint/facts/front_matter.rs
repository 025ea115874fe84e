//! Front matter as both of BMad's parsers see it: as YAML, and line by line.

use crate::syntax::data::{Entry, Node, ScalarType, SyntaxError, Tree, Value};
use crate::syntax::{Parsers, Span, lines};

/// The tree, and what is wrong with it as YAML. That is a fault only for the newer parser, so
/// the tree itself carries no error.
pub fn read(text: &str, body: Span, parsers: &mut Parsers) -> (Tree, Option<SyntaxError>) {
    let mut tree = parsers.embedded_yaml(&text[body], body.start);
    let error = tree.error.take();
    if error.is_some() {
        let entries = lines::spans(&text[body]).map(|line| line.shifted(body.start as isize));
        let entries = entries.filter_map(|line| entry(text, line, parsers));
        tree.root = Node { span: body, value: Value::Map(entries.collect()) };
    }
    (tree, error)
}

/// A value that is not YAML on its own is text.
fn entry(text: &str, line: Span, parsers: &mut Parsers) -> Option<Entry> {
    let (key, value) =
        text[line].split_once(':').filter(|(key, _)| key.starts_with(char::is_alphabetic))?;
    let plain = |part: &str| Node {
        span: Span::of(text, part.trim()),
        value: Value::Scalar(ScalarType::String, part.trim().to_owned()),
    };
    let parsed = parsers.embedded_yaml(&text[line], line.start);
    match (parsed.root.entries(), &parsed.error) {
        ([entry], None) => Some(entry.clone()),
        _ => Some(Entry { key: plain(key), value: plain(value) }),
    }
}
