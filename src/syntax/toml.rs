//! TOML with spans, recovered past a half-typed line.

use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::data::{self, Entry, Node, ScalarType, SyntaxError, Tree, Value};
use super::{Span, lines};

/// The parser drops the rest of a file after some errors, so broken lines are blanked.
const MAX_BROKEN_LINES: usize = 4;

/// The parser limits dotted keys and brackets each on their own, but their depths multiply.
const MAX_DEPTH: usize = 255;

pub fn parse(text: &str) -> Tree {
    let (mut root, error) = parse_once(text);
    let mut next = error.clone();
    let mut repaired = String::new();
    for attempt in 0..MAX_BROKEN_LINES {
        let Some(broken) = next else { break };
        if attempt == 0 {
            repaired = text.to_owned();
        }
        let line = lines::line_at(&repaired, broken.span.start);
        data::blank(&mut repaired, line);
        let recovered;
        (recovered, next) = parse_once(&repaired);
        if next.is_none() {
            root = recovered;
        }
    }
    let error = error.map(|it| it.or_pasted(text, |text| Some(parse_once(text).1?.span.start)));
    Tree { root, error, duplicate_keys: Vec::new() }
}

/// The bracket at which the nesting passes `MAX_DEPTH`.
pub fn too_deep(text: &str) -> Option<Span> {
    let (mut open, mut dots) = (Vec::new(), 0);
    for token in toml_parser::Source::new(text).lex() {
        let closer = match token.kind() {
            TokenKind::LeftCurlyBracket => TokenKind::RightCurlyBracket,
            TokenKind::LeftSquareBracket => TokenKind::RightSquareBracket,
            kind => {
                open.pop_if(|(closer, _)| *closer == kind);
                match kind {
                    TokenKind::Dot => dots += 1,
                    TokenKind::Comma | TokenKind::Newline => dots = 0,
                    _ => {}
                }
                continue;
            }
        };
        let depth = open.last().map_or(0, |(_, depth)| *depth) + std::mem::take(&mut dots) + 1;
        if depth > MAX_DEPTH {
            return Some(Span::at(token.span().start(), 1));
        }
        open.push((closer, depth));
    }
    None
}

fn parse_once(text: &str) -> (Node, Option<SyntaxError>) {
    if let Some(span) = too_deep(text) {
        let message = format!("it is nested more than {MAX_DEPTH} levels deep");
        let root = Node { span: Span::at(0, text.len()), value: Value::Map(Vec::new()) };
        return (root, Some(SyntaxError { span, message, quotable: None }));
    }
    let (table, errors) = DeTable::parse_recoverable(text);
    let first = errors.iter().min_by_key(|error| error.span().map_or(usize::MAX, |at| at.start));
    let error = first.map(|error| {
        let range = error.span().unwrap_or_default();
        let [start, end] = [range.start, range.end].map(|at| text.floor_char_boundary(at));
        let line = lines::line_at(text, start);
        let span = if start < end.min(line.end) {
            Span::new(start, end.min(line.end))
        } else {
            Span::of(text, text[line].trim())
        };
        SyntaxError { span, message: error.message().trim().to_owned(), quotable: None }
    });
    (Node { span: Span::at(0, text.len()), value: map(table.get_ref()) }, error)
}

fn map(table: &DeTable) -> Value {
    let entries = table.iter().map(|(key, value)| Entry {
        key: Node {
            span: key.span().into(),
            value: Value::Scalar(ScalarType::String, key.get_ref().to_string()),
        },
        value: node(value),
    });
    Value::Map(entries.collect())
}

fn node(spanned: &Spanned<DeValue>) -> Node {
    let value = match spanned.get_ref() {
        DeValue::String(text) => Value::Scalar(ScalarType::String, text.to_string()),
        DeValue::Integer(number) => {
            let decimal = i128::from_str_radix(number.as_str(), number.radix());
            let text = decimal.map_or_else(|_| number.as_str().to_owned(), |it| it.to_string());
            Value::Scalar(ScalarType::Integer, text)
        }
        DeValue::Float(number) => Value::Scalar(ScalarType::Float, number.as_str().to_owned()),
        DeValue::Boolean(flag) => Value::Scalar(ScalarType::Boolean, flag.to_string()),
        DeValue::Datetime(moment) => Value::Scalar(ScalarType::DateTime, moment.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(node).collect()),
        DeValue::Table(table) => map(table),
    };
    Node { span: spanned.span().into(), value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_and_values_have_spans() {
        let text = "[[a.b]]\ncode = \"é\"\nn = 0x10\n";
        let tree = parse(text);
        let item = &tree.root.items_at(&["a", "b"])[0];
        assert_eq!(&text[item.entry("code").unwrap().key.span], "code");
        assert_eq!(&text[item.get("code").unwrap().content(text)], "é");
        assert_eq!(item.text_at(&["n"]), Some("16"));
    }

    #[test]
    fn keys_after_a_broken_line_survive() {
        for broken in ["bare", "b = \"open", "a = 2", "[open"] {
            let text = format!("a = 1\n{broken}\nz = 2\n");
            let tree = parse(&text);
            assert_eq!(&text[lines::line_at(&text, tree.error.unwrap().span.start)], broken);
            assert_eq!(tree.root.text_at(&["z"]), Some("2"), "{broken}");
        }
    }
}
