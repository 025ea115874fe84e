//! Keeps answers small enough for a model's context.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::check::Severity;
use crate::commands::{MAX_AGENT_BYTES as MAX_BYTES, fitting};

/// How a long answer is cut, so that the model can read on from an `offset`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Paging {
    Whole,
    /// The list under this key, with `omitted` for the rest.
    List(&'static str),
    /// A report of `check`, the gravest first.
    Findings,
    /// `{text, warning}`, by lines.
    Text,
}

impl Paging {
    pub fn page(self, mut answer: Value, offset: usize) -> Result<Value> {
        match self {
            Self::Whole => {}
            Self::List(key) => {
                if answer.is_array() {
                    answer = json!({ key: answer });
                }
                answer["omitted"] = page(&mut answer, key, offset).into();
            }
            Self::Findings => {
                if (offset > 0 || !fits(&answer))
                    && let Some(all) = answer["diagnostics"].as_array_mut()
                {
                    all.sort_by_key(|it| {
                        Reverse(it["severity"].as_str().and_then(Severity::named))
                    });
                }
                answer["summary"]["omitted"] = page(&mut answer, "diagnostics", offset).into();
            }
            Self::Text => return text_page(&answer, offset),
        }
        Ok(answer)
    }
}

/// The bare text only if that is all there is to say, so a part is never taken for the whole.
fn text_page(whole: &Value, offset: usize) -> Result<Value> {
    let rest = whole["text"].as_str().and_then(|text| text.get(offset..));
    let rest = rest.context("`offset` is not a `next_offset` of this text")?;
    let text = opening(rest);
    let mut answer = json!({ "text": text });
    let mut warnings = Vec::from_iter(whole["warning"].as_str());
    if text.len() < rest.len() {
        answer["next_offset"] = (offset + text.len()).into();
        warnings.push("The text goes on: call again with `offset`, or give `output`");
    }
    if !warnings.is_empty() {
        answer["warning"] = warnings.join(". ").into();
    } else if offset == 0 {
        return Ok(text.into());
    }
    Ok(answer)
}

fn fits(answer: &Value) -> bool {
    answer.to_string().len() <= MAX_BYTES
}

/// Keeps what fits of the list `key` from `offset` on, and counts the items after that.
fn page(answer: &mut Value, key: &str, offset: usize) -> usize {
    let Value::Array(all) = answer[key].take() else { return 0 };
    let rest = all.get(offset..).unwrap_or_default();
    let room = MAX_BYTES.saturating_sub(answer.to_string().len());
    // At least one, or reading on would never end.
    let kept = fitting(rest, room).max(1).min(rest.len());
    answer[key] = rest[..kept].into();
    rest.len() - kept
}

/// The whole lines that fit, or the start of a longer first line.
fn opening(text: &str) -> &str {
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
