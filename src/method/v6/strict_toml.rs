//! What our TOML parser accepts and BMad's scripts do not: they read TOML 1.0 and print JSON.

use crate::syntax::data::{Node, ScalarType, Value};
use crate::syntax::encoding::Encoding;
use crate::syntax::{Span, lines};

pub fn faults(text: &str, encoding: Encoding, root: &Node) -> Vec<(Span, &'static str)> {
    let mut faults = Vec::new();
    if encoding != Encoding::Utf8 {
        let cause =
            "BMad's scripts read only UTF-8 with no byte order mark; save the file that way";
        faults.push((lines::line_at(text, 0), cause));
    }
    root.walk(&mut |keys, node| {
        let written = &text[node.span];
        let cause = match &node.value {
            Value::Map(_) if !keys.is_empty() && written.starts_with('{') => inline_table(text, node),
            Value::Scalar(ScalarType::String, _) if written.starts_with('"') && has_new_escape(written) => {
                Some("BMad's scripts read TOML 1.0, which has no `\\e` or `\\x`; write `\\\\` or `\\u`")
            }
            Value::Scalar(ScalarType::DateTime, _) => {
                Some("BMad's scripts cannot print a date as JSON; put it in quotes")
            }
            Value::Scalar(ScalarType::Float, number) if !number.parse().is_ok_and(f64::is_finite) => {
                Some("JSON has no such number; put it in quotes")
            }
            _ => None,
        };
        faults.extend(cause.map(|cause| (node.span, cause)));
    });
    faults
}

fn inline_table(text: &str, table: &Node) -> Option<&'static str> {
    let mut values = Vec::new();
    collect_values(text, table, &mut values);
    values.sort_unstable();
    let mut start = table.span.start;
    let mut is_broken = false;
    for value in values {
        is_broken |= text.get(start..value.start)?.contains('\n');
        start = value.end;
    }
    let tail = text.get(start..table.span.end)?;
    (is_broken || tail.contains(['\n', ','])).then_some(
        "BMad's scripts read TOML 1.0, where an inline table has no line break and no trailing comma",
    )
}

/// The values written in an inline table, also under dotted keys.
fn collect_values(text: &str, table: &Node, values: &mut Vec<Span>) {
    for entry in table.entries() {
        if entry.value.is_map() && !text[entry.value.span].starts_with('{') {
            collect_values(text, &entry.value, values)
        } else {
            values.push(entry.value.span)
        }
    }
}

fn has_new_escape(written: &str) -> bool {
    let mut bytes = written.bytes();
    while bytes.any(|byte| byte == b'\\') {
        if matches!(bytes.next(), Some(b'e' | b'x')) {
            return true;
        }
    }
    false
}
