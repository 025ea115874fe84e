//! Jinja. Input: two bytes that give a count, then a template. A part of it between two form feeds
//! is repeated that often, since chains overflow the stack only when they are long.

use super::assert_spans;
use crate::syntax::jinja;

pub fn run(input: &[u8]) {
    let Some((&count, text)) = input.split_first_chunk() else { return };
    let text = String::from_utf8_lossy(text);
    let text = match text.splitn(3, '\x0c').collect::<Vec<_>>()[..] {
        [start, link, end] if link.len() < 64 => {
            format!("{start}{}{end}", link.repeat(usize::from(u16::from_le_bytes(count)) % 5000))
        }
        _ => text.to_string(),
    };
    assert_spans(&text, jinja::tokens(&text).into_iter().map(|(_, span)| span));
    assert_spans(&text, jinja::syntax_error(&text).map(|(span, _)| span));
    assert_spans(&text, jinja::free_names(&text).into_iter().map(|(_, span)| span));
}
