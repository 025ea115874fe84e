//! Keeps answers small enough for a model's context.

use serde_json::Value;

/// Claude Code warns at 10,000 tokens, and JSON takes about three bytes for each.
pub const MAX_BYTES: usize = 28_000;

pub fn fits(answer: &Value) -> bool {
    answer.to_string().len() <= MAX_BYTES
}

/// Keeps what fits of the list `key` from `offset` on, and counts the items after that.
pub fn page(answer: &mut Value, key: &str, offset: usize) -> usize {
    let Value::Array(all) = answer[key].take() else { return 0 };
    let (rest, mut used) = (all.get(offset..).unwrap_or_default(), answer.to_string().len());
    let fitting = rest.iter().take_while(|item| {
        used += item.to_string().len() + 1;
        used <= MAX_BYTES
    });
    // At least one, or reading on would never end.
    let kept = fitting.count().max(1).min(rest.len());
    answer[key] = rest[..kept].into();
    rest.len() - kept
}

/// The whole lines that fit, or the start of a longer first line.
pub fn opening(text: &str) -> &str {
    if text.len() <= MAX_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MAX_BYTES)];
    start.rfind('\n').map_or(start, |at| &start[..=at])
}

/// A report or a diff, which says so if it is cut short.
pub fn shortened(text: &str) -> String {
    let kept = opening(text);
    match text[kept.len()..].lines().count() {
        0 => text.to_owned(),
        more => format!("{kept}[{more} more lines are left out]"),
    }
}
