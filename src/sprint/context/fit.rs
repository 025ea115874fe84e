//! Chooses the parts that fit, and names the others.

use anyhow::{Context, Result};

use super::StoryContext;
use super::part::{Part, PartKind};

/// A document that is cited with no section is given only if it is as short as a shard.
const MAX_WHOLE_BYTES: usize = 6 << 10;

pub fn within(
    max_bytes: usize,
    frame: &StoryContext,
    mut parts: Vec<Part>,
    render: impl Fn(&StoryContext) -> String,
) -> Result<String> {
    // Of two equally useful parts the shorter goes first, so that the most are present.
    parts.sort_by_key(|part| (part.kind, part.bytes));
    let text_with = |kept: &[Part]| render(&filled(frame, &parts, kept, max_bytes));
    let mut kept = Vec::<Part>::new();
    for part in &parts {
        let is_too_long = part.kind == PartKind::CitedDocument && part.bytes > MAX_WHOLE_BYTES;
        if is_too_long || kept.iter().any(|it| it.covers(part)) {
            continue;
        }
        let others = kept.iter().filter(|it| it.kind != PartKind::CitedSection || !part.covers(it));
        let with_it: Vec<_> = others.chain([part]).cloned().collect();
        if text_with(&with_it).len() <= max_bytes {
            kept = with_it;
        } else if part.kind == PartKind::Story {
            // The agent must open its file anyway, so room is left for what lies elsewhere.
            let start = |limit| opening(part, |it| text_with(&[it]).len() <= limit);
            let start = start(max_bytes - max_bytes / 4).or_else(|| start(max_bytes));
            kept.push(start.with_context(|| {
                format!("{max_bytes} bytes are too few for even the start of the story")
            })?);
        }
    }
    kept.sort_by(|a, b| (a.kind, &a.path, a.line).cmp(&(b.kind, &b.path, b.line)));
    Ok(text_with(&kept))
}

/// As many of its first lines as fit.
fn opening(part: &Part, fits: impl Fn(Part) -> bool) -> Option<Part> {
    let counts: Vec<_> = (1..=part.end_line - part.line).collect();
    let count = counts.partition_point(|&count| fits(part.split(count).0));
    (count > 0).then(|| part.split(count).0)
}

/// `frame` with the `kept` parts, and the names of what they leave out of `all`.
fn filled(frame: &StoryContext, all: &[Part], kept: &[Part], max_bytes: usize) -> StoryContext {
    let mut cut = Vec::<Part>::new();
    for part in all.iter().filter(|part| !kept.iter().any(|it| it.covers(part))) {
        if let Some(start) =
            kept.iter().find(|it| it.kind == PartKind::Story && part.kind == PartKind::Story)
        {
            cut.push(part.split(start.end_line + 1 - start.line).1.without_text());
        } else if !cut.iter().any(|it| it.covers(part) && part.covers(it)) {
            cut.push(part.without_text());
        }
    }
    // A name takes about 100 bytes, and names must not crowd out the story.
    let (mut context, most) = (frame.clone(), (max_bytes / 400).max(8));
    context.unnamed = cut.len().saturating_sub(most) + frame.unresolved.len().saturating_sub(most);
    context.unresolved.truncate(most);
    cut.truncate(most);
    StoryContext { parts: kept.to_vec(), cut, ..context }
}
