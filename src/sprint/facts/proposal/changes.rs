//! The edits of a proposal: Story, Section, OLD, NEW and Rationale.

use super::is_filled;
use crate::language::{self, Id, WrittenId, mentions, prose};
use crate::project::Facts;
use crate::syntax::{Span, lines, paths};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    /// From its first label to the end of its last part.
    pub extent: Span,
    /// The line of its OLD, or else of its NEW.
    pub label: Span,
    pub story: Option<Id>,
    /// A path, or the word `prd`, `architecture` or `epics`.
    pub file: Option<String>,
    pub section: Option<String>,
    /// With LF line ends.
    pub old: Option<String>,
    pub new: Option<String>,
    pub has_rationale: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Story,
    File,
    Section,
    Old,
    New,
    Rationale,
}

impl Change {
    /// The names of the parts that it does not give.
    pub fn lacks(&self) -> Vec<&'static str> {
        let parts = [
            ("Story", self.story.is_some() || self.file.is_some()),
            ("Section", self.section.is_some() || self.file.is_some()),
            ("OLD", self.old.is_some()),
            ("NEW", self.new.is_some()),
            ("Rationale", self.has_rationale),
        ];
        parts.into_iter().filter(|(_, is_given)| !is_given).map(|(name, _)| name).collect()
    }

    /// Takes the story or the document that a heading or a label names.
    fn aim(&mut self, words: &str, is_story_label: bool) {
        let bare = words.trim_start_matches(['`', '[', '*']);
        let leading =
            if is_story_label { WrittenId::in_name(bare).first().map(|it| it.id) } else { None };
        let tokens = || words.split(|c: char| c.is_whitespace() || "`*()[],:".contains(c));
        let path = tokens().find(|it| {
            paths::has_extension(it)
                && (it.contains('/') || it.ends_with(".md") || it.ends_with(".yaml"))
        });
        let mentioned = mentions::find(words).into_iter().find(|it| !it.is_epic).map(|it| it.id);
        let is_story_file = path.is_some_and(|it| !WrittenId::in_name(it).is_empty());
        let story = if is_story_file { None } else { leading.or(mentioned) };
        let is_named = |name: &&str| tokens().any(|it| it.eq_ignore_ascii_case(name));
        let named = if story.is_some() {
            None
        } else {
            ["prd", "architecture", "epics"].into_iter().find(is_named)
        };
        if let Some(file) = path.or(named) {
            self.file = Some(file.to_owned());
            if !file.contains("epic") {
                self.story = None;
            }
        } else if story.is_some() {
            self.file.take_if(|file| is_story_label && !file.contains("epic"));
        }
        self.story = story.or(self.story);
    }
}

fn part(line: &str) -> Option<(Part, &str)> {
    let (label, value) = prose::labelled(line)?;
    let word = label.split(['(', '（']).next()?.trim_end_matches([' ', '*']);
    let part = match &*word.to_lowercase() {
        word if language::is(|it| it.story, word) => Part::Story,
        "file" | "artifact" | "document" | "文件" => Part::File,
        "section" | "章节" | "sección" => Part::Section,
        "old" | "old text" | "current" | "current text" | "before" | "原文" => Part::Old,
        "new" | "new text" | "proposed" | "proposed text" | "after" | "修改后" => Part::New,
        "rationale" | "justification" | "reason" | "理由" => Part::Rationale,
        _ if word.starts_with("OLD ") => Part::Old,
        _ if word.starts_with("NEW ") && !line.starts_with('#') => Part::New,
        _ => return None,
    };
    // A list item or a quotation that starts with such a word is text.
    let is_listed =
        line.trim_start().starts_with(|c: char| c == '>' || c == '|' || c.is_ascii_digit());
    (!is_listed).then_some((part, value))
}

pub(super) fn read(text: &str, facts: &Facts) -> Vec<Change> {
    let all: Vec<&str> = lines::spans(text).map(|line| &text[line]).collect();
    let mut changes: Vec<Change> = Vec::new();
    // What the headings above have named, by level, and what labels have named since.
    let mut headings: Vec<(u8, Change)> = Vec::new();
    let mut context = Change::default();
    let (mut start, mut unexplained, mut index) = (None, 0, 0);
    let mut awaits_new = false;
    while let Some(&line) = all.get(index) {
        index += 1;
        let span = Span::of(text, line);
        let heading = prose::heading_above(text, facts, span.start)
            .filter(|(_, it)| it.span.start == span.start);
        let labelled = part(line)
            .filter(|(part, _)| heading.is_none() || !matches!(part, Part::Story | Part::File));
        let Some((part, value)) = labelled else {
            if let Some((_, heading)) = heading {
                headings.retain(|(level, _)| *level < heading.level);
                context = headings.last().map(|(_, it)| it.clone()).unwrap_or_default();
                if heading.level > 1 {
                    context.aim(&text[heading.content], false);
                }
                headings.push((heading.level, context.clone()));
                (start, unexplained, awaits_new) = (Some(span.start), changes.len(), false);
            } else if line.starts_with("**")
                && mentions::find(line).first().is_some_and(|it| it.span.start < 12)
            {
                context.aim(line, false);
            }
            continue;
        };
        match part {
            Part::Story | Part::File | Part::Section => {
                start.get_or_insert(span.start);
                awaits_new = false;
                if part == Part::Section {
                    context.section = Some(value.trim_matches(['`', '*', '"']).to_owned())
                        .filter(|it| is_filled(it));
                    continue;
                }
                // What follows a finished edit must not inherit its target.
                if part == Part::Story {
                    context.story = None;
                    context.section.take_if(|_| {
                        changes.last().is_some_and(|it| {
                            Some(it.extent.end) <= start && start == Some(span.start)
                        })
                    });
                }
                context.aim(value, part == Part::Story);
            }
            Part::Rationale => {
                let below = all[index..].iter().take(3).find(|it| !it.trim().is_empty());
                let is_given = is_filled(value)
                    || (value.is_empty()
                        && below.is_some_and(|it| !it.starts_with('#') && is_filled(it)));
                changes[unexplained..].iter_mut().for_each(|it| it.has_rationale |= is_given);
                match changes[unexplained..].last_mut() {
                    Some(last) => last.extent.end = span.end,
                    None => context.has_rationale = is_given && start.is_some(),
                }
                (unexplained, awaits_new) = (changes.len(), false);
            }
            Part::Old | Part::New => {
                let (body, taken) = body(text, facts, value, &all[index..]);
                index += taken;
                let is_certain = line.contains("OLD") || line.contains("NEW");
                if part == Part::Old || (!awaits_new && is_certain) {
                    let extent = Span::empty(start.take().unwrap_or(span.start));
                    changes.push(Change { extent, label: span, ..context.clone() });
                } else if !awaits_new {
                    continue;
                }
                let Some(change) = changes.last_mut() else { continue };
                change.extent.end = Span::of(text, all[index - 1]).end;
                awaits_new = part == Part::Old;
                *(if awaits_new { &mut change.old } else { &mut change.new }) = body;
            }
        }
    }
    // "Current:" and "Before:" also start plain descriptions.
    let is_aimed = |it: &Change| it.new.is_some() && (it.story.is_some() || it.file.is_some());
    changes.retain(|it| {
        is_aimed(it) || ["OLD", "NEW"].iter().any(|word| text[it.label].contains(word))
    });
    changes
}

/// The text of an OLD or a NEW, and how many of the lines `below` its label it takes.
fn body(text: &str, facts: &Facts, inline: &str, below: &[&str]) -> (Option<String>, usize) {
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|it| line.trim_start().starts_with(it));
    let start_of = |line: &str| Span::of(text, line).start;
    let blank = below.iter().take_while(|line| line.trim().is_empty()).count();
    let outer = facts.fences.at(start_of(inline));
    if let [opener, rest @ ..] = &below[blank..]
        && inline.is_empty()
        && outer.is_none()
        && is_fence(opener)
    {
        let end =
            rest.first().and_then(|it| facts.fences.at(start_of(it))).map_or(0, |it| it.body.end);
        let code = rest.iter().take_while(|line| start_of(line) < end);
        let code: Vec<_> =
            code.map(|it| it.strip_prefix(lines::indentation(opener)).unwrap_or(it)).collect();
        let taken = (blank + code.len() + 2).min(below.len());
        return (Some(code.join("\n")).filter(|it| it.is_empty() || is_filled(it)), taken);
    }
    let ends = |line: &&&str| match outer {
        _ if part(line).is_some() => true,
        Some(fence) => start_of(line) >= fence.body.end,
        None => {
            line.trim() == "---"
                || line.trim_start_matches('#').strip_prefix(' ').is_some() && line.starts_with('#')
        }
    };
    let continues = |line: &&&str| !ends(line) && (inline.is_empty() || !line.trim().is_empty());
    let mut kept: Vec<&str> = below.iter().take_while(continues).copied().collect();
    let taken = kept.len();
    if kept.iter().all(|line| line.starts_with('>') || line.trim().is_empty()) {
        kept.iter_mut()
            .for_each(|it| *it = it.strip_prefix("> ").or(it.strip_prefix('>')).unwrap_or(it));
    }
    let joined = [inline].iter().chain(&kept).copied().collect::<Vec<_>>().join("\n");
    let whole = joined.trim_start_matches('\n').trim_end();
    let unquoted = ['`', '"'].into_iter().find_map(|quote| {
        whole.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote))
    });
    (Some(unquoted.unwrap_or(whole).to_owned()).filter(|it| is_filled(it)), taken)
}
