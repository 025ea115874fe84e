//! Text that only shows what something looks like, in any language.

use crate::language;
use crate::syntax::{Span, lines};

/// Whether `span` is in a table, under a heading such as "Example".
pub fn is_in_example_column(text: &str, span: Span) -> bool {
    let is_row = |line: &&str| line.trim_start().starts_with('|');
    let before = lines::before(text, span.start);
    if !is_row(&before) {
        return false;
    }
    let above = text[..span.start - before.len()].lines().rev();
    let heading = above
        .take_while(is_row)
        .last()
        .and_then(|row| row.split('|').nth(before.matches('|').count()));
    heading.is_some_and(|it| language::occurs_in(|it| it.example, it))
}
