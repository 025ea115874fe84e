//! What a story sets out to do: its criteria, and the text that is frozen once it is approved.

use rustc_hash::FxHashSet;
use similar::{Algorithm, capture_diff_slices};

use crate::language::{self, prose};
use crate::syntax::markdown::Markdown;
use crate::syntax::markdown::tree::{Block, Line, Tree};
use crate::syntax::{Span, lines};

const FROZEN_TAGS: [&str; 2] = ["frozen-after-approval", "intent-contract"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Criteria,
    Frozen,
}

/// One change of the goal. Each text is on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moved {
    pub part: Part,
    /// Empty for an addition.
    pub old: String,
    /// Empty for a removal.
    pub new: String,
    /// In the new text. That of a removal is empty, and lies near where the words were.
    pub span: Span,
}

/// The block of a build spec or a plan that only a person may change.
pub struct Frozen {
    pub tag: &'static str,
    pub opening: Span,
    pub closing: Option<Span>,
}

/// How the goal differs between two texts of a story. Ticks, check marks, numbers, order, emphasis
/// and line breaks are no difference, and nor is a part that the old text lacked.
pub fn moved(old_text: &str, new_text: &str) -> Vec<Moved> {
    if old_text == new_text {
        return Vec::new();
    }
    let (old, new) = (Goal::read(old_text), Goal::read(new_text));
    let mut moved = compare(Part::Criteria, &old.criteria, &new.criteria);
    if let (Some(old), Some(new)) = (&old.frozen, &new.frozen) {
        moved.extend(compare(Part::Frozen, old, new));
    }
    moved
}

/// Each criterion, on one line.
pub fn criteria(text: &str) -> Vec<String> {
    Goal::read(text).criteria.iter().map(|passage| on_one_line(&[passage])).collect()
}

/// A tag counts only alone on its line and outside a fence, since prose often mentions it.
pub fn frozen(text: &str, is_in_fence: impl Fn(usize) -> bool) -> Option<Frozen> {
    FROZEN_TAGS.iter().find(|tag| text.contains(*tag))?;
    let mut tags = lines::spans(text).filter_map(|line| {
        let written = text[line].trim();
        let name = written.strip_prefix('<')?.strip_suffix('>')?.split(' ').next()?;
        let span = Span::of(text, written);
        (!is_in_fence(span.start)).then_some((name, span))
    });
    let (tag, opening) = tags
        .find_map(|(name, span)| Some((FROZEN_TAGS.into_iter().find(|it| *it == name)?, span)))?;
    let closing = tags.find(|(name, _)| name.strip_prefix('/') == Some(tag));
    Some(Frozen { tag, opening, closing: closing.map(|(_, span)| span) })
}

struct Goal<'a> {
    criteria: Vec<Passage<'a>>,
    /// `None` if the block is never closed, so that nobody can tell what it holds.
    frozen: Option<Vec<Passage<'a>>>,
}

/// A paragraph, a list item, a heading or a table's row.
struct Passage<'a> {
    text: &'a str,
    span: Span,
    /// What is compared.
    words: String,
}

impl<'a> Goal<'a> {
    fn read(text: &'a str) -> Self {
        let (markdown, tree) = Tree::parse(text);
        let is_in_fence = |at| tree.line_at(at).is_some_and(|line| line.block == Block::Code);
        let block = match frozen(text, is_in_fence) {
            Some(Frozen { opening, closing, .. }) => {
                closing.map(|closing| Span::new(opening.end, closing.start))
            }
            None => Some(Span::default()),
        };
        let criteria = criteria_section(text, &markdown, &tree).unwrap_or_default();
        let mut criteria = passages(text, tree.within(criteria));
        criteria.retain(|it| !block.is_some_and(|block| block.covers(it.span)));
        Self { criteria, frozen: block.map(|block| passages(text, tree.within(block))) }
    }
}

/// What follows the first heading or label for criteria. Later ones belong to reviews.
fn criteria_section(text: &str, markdown: &Markdown, tree: &Tree) -> Option<Span> {
    let is_of_tasks = |words: &str| language::occurs_in(|it| it.tasks, words);
    let is_opening = |line: &&Line| {
        let written = &text[line.span];
        let label = match (line.block, line.marker) {
            (Block::Heading(2..), _) => Some(written),
            (Block::Text, None) => {
                prose::labelled(written).filter(|(_, value)| value.is_empty()).map(|it| it.0)
            }
            _ => None,
        };
        label.is_some_and(|it| language::occurs_in(|it| it.criteria, it) && !is_of_tasks(it))
    };
    let opening = tree.lines.iter().find(is_opening)?;
    let level = if let Block::Heading(level) = opening.block { level } else { u8::MAX };
    let mut below = markdown.headings(text).iter().filter(|it| it.span.start >= opening.span.end);
    let next = below.find(|it| {
        it.level <= level || language::is(|it| it.tasks, it.title.split('/').next().unwrap_or(""))
    });
    Some(Span::new(opening.span.end, next.map_or(text.len(), |it| it.span.start)))
}

fn passages<'a>(text: &'a str, lines: &[Line]) -> Vec<Passage<'a>> {
    let goes_on = |above: &Line, line: &Line| match (above.block, line.block) {
        (_, Block::Cell { column, .. }) => column > 0,
        (Block::Text, Block::Text) => {
            let between = &text[above.span.end.min(line.span.start)..line.span.start];
            line.marker.is_none() && lines::spans(between).count() <= 2
        }
        _ => false,
    };
    let passage = |lines: &[Line]| {
        let span = Span::new(lines[0].span.start, lines[lines.len() - 1].span.end);
        let words: String = lines.iter().map(|line| words(&text[line.span])).collect();
        (!words.is_empty()).then(|| Passage { text: &text[span], span, words })
    };
    lines.chunk_by(goes_on).filter_map(passage).collect()
}

/// The letters and digits of a line, and the signs that change what they mean.
fn words(line: &str) -> String {
    let line = line.replace("[x]", "").replace("[X]", "");
    let line = without_label(&line);
    let mut words = String::new();
    for (at, letter) in line.char_indices() {
        let leads_digit = || line[at + 1..].starts_with(|it: char| it.is_ascii_digit());
        if letter.is_alphanumeric()
            || "<>=≤≥≠%~".contains(letter)
            || ".-".contains(letter) && leads_digit()
        {
            words.extend(letter.to_lowercase());
        }
    }
    words
}

/// Without a leading `AC3`.
fn without_label(line: &str) -> &str {
    let start = line.trim_start_matches(|it: char| !it.is_alphanumeric());
    let number = start.strip_prefix("AC").map(|it| it.trim_start_matches(['-', ' ', '#']));
    let number = number.filter(|it| it.starts_with(|it: char| it.is_ascii_digit()));
    number.map_or(line, |it| it.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.'))
}

fn compare(part: Part, old: &[Passage], new: &[Passage]) -> Vec<Moved> {
    let [old_words, new_words] =
        [old, new].map(|all| all.iter().map(|it| it.words.as_str()).collect::<Vec<_>>());
    if old.is_empty() || old_words.concat() == new_words.concat() {
        return Vec::new();
    }
    let [in_old, in_new] = [&old_words, &new_words].map(|it| FxHashSet::from_iter(it.clone()));
    let mut moved = Vec::new();
    for hunk in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        let (was, is) = (hunk.old_range(), hunk.new_range());
        if old_words[was.clone()].concat() == new_words[is.clone()].concat() {
            continue;
        }
        let near = new.get(is.start).or(new.last()).map_or(0, |it| it.span.start);
        let lost: Vec<_> = old[was].iter().filter(|it| !in_new.contains(&*it.words)).collect();
        let added: Vec<_> = new[is].iter().filter(|it| !in_old.contains(&*it.words)).collect();
        let change = |lost: &[&Passage], added: &[&Passage]| {
            let ends = added.first().zip(added.last());
            let span = ends.map(|(first, last)| Span::new(first.span.start, last.span.end));
            let span = span.unwrap_or(Span::empty(near));
            Moved { part, old: on_one_line(lost), new: on_one_line(added), span }
        };
        if lost.len() == added.len() {
            moved.extend(lost.iter().zip(&added).map(|(old, new)| change(&[old], &[new])));
        } else {
            moved.push(change(&lost, &added));
        }
    }
    moved
}

fn on_one_line(passages: &[&Passage]) -> String {
    let line = |it: &&Passage| it.text.split_whitespace().collect::<Vec<_>>().join(" ");
    passages.iter().map(line).collect::<Vec<_>>().join(" / ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORY: &str = "# Story 1.1: Jars\n\n## Acceptance Criteria\n\n\
        1. [ ] Jars are sorted by name.\n2. The list loads in < 1.5 s.\n\n\
        ## Tasks\n\n- [ ] Sort\n\n## Review\n\n### Acceptance Criteria Coverage\n\nNone.\n";
    const SPEC: &str = "# Jars\n\n<intent-contract>\n\n## Intent\n\nShow every jar.\n\
        </intent-contract>\n\n## Tasks & Acceptance\n\n**Execution:**\n- [ ] Sort\n\n\
        **Acceptance Criteria:**\n- Given jars, then a list.\n\n## Notes\n\nNone.\n";

    fn after(text: &str, old: &str, new: &str) -> Vec<String> {
        assert!(text.contains(old), "{old}");
        let moved = moved(text, &text.replace(old, new));
        moved.iter().map(|it| format!("{:?}: {} -> {}", it.part, it.old, it.new)).collect()
    }

    #[test]
    fn form_and_progress_are_no_change() {
        for (text, old, new) in [
            (STORY, "[ ]", "[x]"),
            (STORY, "by name.", "by name. ✅"),
            (STORY, "sorted by", "**sorted**\n   by"),
            (STORY, "\n", "\r\n"),
            (STORY, "2. The", "- **AC2:** The"),
            (STORY, "name.\n2. The", "name. The"),
            (
                STORY,
                "[ ] Jars are sorted by name.\n2. The list loads in < 1.5 s.",
                "The list loads in < 1.5 s.\n2. Jars are sorted by name.",
            ),
            (STORY, "None.", "All met."),
            (SPEC, "- [ ] Sort", "- [x] Sort them\n- [x] Test"),
            (SPEC, "None.", "Some."),
            (SPEC, "</intent-contract>", ""),
        ] {
            assert_eq!(after(text, old, new), [""; 0], "{new}");
        }
    }

    #[test]
    fn other_words_are_shown_beside_the_old() {
        let loads = "The list loads in < 1.5 s.";
        for (old, new) in [("<", ">"), ("1.5", "15"), ("loads", "~~loads~~")] {
            let expected = format!("Criteria: {loads} -> {}", loads.replace(old, new));
            assert_eq!(after(STORY, old, new), [expected]);
        }
        assert_eq!(after(STORY, &format!("2. {loads}\n"), ""), [format!("Criteria: {loads} -> ")]);
        assert_eq!(after(STORY, " s.\n", " s.\n3. It prints.\n"), ["Criteria:  -> It prints."]);
        assert_eq!(after(SPEC, "every", "one"), ["Frozen: Show every jar. -> Show one jar."]);
        assert_eq!(
            after(SPEC, "a list", "none"),
            ["Criteria: Given jars, then a list. -> Given jars, then none."]
        );
    }
}
