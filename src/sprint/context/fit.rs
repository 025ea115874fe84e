//! Chooses the parts that fit, and names the others.

use anyhow::{Result, ensure};

use super::StoryContext;
use super::part::{Part, PartKind};

pub fn within(
    max_bytes: usize,
    frame: &StoryContext,
    mut parts: Vec<Part>,
    render: impl Fn(&StoryContext) -> String,
) -> Result<String> {
    // Of two equally useful parts the shorter goes first, so that the most are present.
    parts.sort_by_key(|it| (it.kind, if it.kind == PartKind::Story { it.line } else { it.bytes }));
    let text_with = |kept: &[Part], names| render(&filled(frame, &parts, kept, names));
    let fits = |kept: &[Part], names| text_with(kept, names).len() <= max_bytes;
    let (story, others) = parts.split_at(parts.partition_point(|it| it.kind == PartKind::Story));
    // A name takes about 100 bytes. The story comes before even those.
    let most_names = (max_bytes / 400).max(8);
    let Some(names) = (0..=most_names).rev().find(|&names| fits(story, names)) else {
        let names = most_names / 4;
        let start = start_of(story, |kept| fits(kept, names));
        ensure!(!start.is_empty(), "{max_bytes} bytes are too few for even the start of the story");
        return Ok(text_with(&start, names));
    };
    let mut kept = story.to_vec();
    for part in others {
        if part.is_only_named() || kept.iter().any(|it| it.covers(part)) {
            continue;
        }
        let others = kept.iter().filter(|it| it.kind != PartKind::CitedSection || !part.covers(it));
        let with_it: Vec<_> = others.chain([part]).cloned().collect();
        if fits(&with_it, names) {
            kept = with_it;
        }
    }
    kept.sort_by(|a, b| (a.kind, &a.path, a.line).cmp(&(b.kind, &b.path, b.line)));
    Ok(text_with(&kept, names))
}

/// As much of a story that is too long as fits.
fn start_of(story: &[Part], fits: impl Fn(&[Part]) -> bool) -> Vec<Part> {
    let whole = (1..story.len()).take_while(|&count| fits(&story[..count])).count();
    let with = |last| [&story[..whole], &[last]].concat();
    let last = story.get(whole).and_then(|part| opening(part, |start| fits(&with(start))));
    last.map_or_else(|| story[..whole].to_vec(), with)
}

/// As many of its first lines as fit.
fn opening(part: &Part, fits: impl Fn(Part) -> bool) -> Option<Part> {
    let counts: Vec<_> = (1..=part.end_line - part.line).collect();
    let count = counts.partition_point(|&count| fits(part.split(count).0));
    (count > 0).then(|| part.split(count).0)
}

/// `frame` with the `kept` parts, and up to `most` names of what they leave out of `all`.
fn filled(frame: &StoryContext, all: &[Part], kept: &[Part], most: usize) -> StoryContext {
    let mut cut = Vec::<Part>::new();
    for part in all.iter().filter(|part| !kept.iter().any(|it| it.covers(part))) {
        if let Some(start) = kept.iter().find(|it| it.kind == PartKind::Story && part.covers(it))
            && part.kind == PartKind::Story
        {
            cut.push(part.split(start.end_line + 1 - start.line).1.without_text());
        } else if !cut.iter().any(|it| it.covers(part) && part.covers(it)) {
            cut.push(part.without_text());
        }
    }
    let mut context = frame.clone();
    context.unnamed = cut.len().saturating_sub(most) + frame.unresolved.len().saturating_sub(most);
    context.unresolved.truncate(most);
    context.plans.truncate(most.saturating_sub(cut.len()).max(most / 4));
    cut.truncate(most);
    StoryContext { parts: kept.to_vec(), cut, ..context }
}
