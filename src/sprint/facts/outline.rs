//! The epics and stories that a document lays out.

use std::collections::BTreeSet;

use super::{Stated, status_line};
use crate::language::mentions::Mention;
use crate::language::{self, Id, Status, prose};
use crate::project::{Facts, Need, Symbol};
use crate::syntax::markdown::tree::{Block, Line, Tree};
use crate::syntax::{Span, lines};

/// How an epic or a story is introduced, the most telling last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// `Story 2:`, or the second item of a list, in an epic. It has no id of its own in the text.
    Counted,
    Listed,
    /// A paragraph that starts in bold.
    Bold,
    Heading(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub id: Id,
    pub is_epic: bool,
    /// The id as written.
    pub span: Span,
    pub title: Span,
    pub extent: Span,
    pub form: Form,
    /// What the plan itself says, where that is done, deferred or closed.
    pub status: Option<Status>,
    /// A status of the plan's that is no known word.
    pub unknown_status: Option<Span>,
}

impl Item {
    pub fn is_heading(&self) -> bool {
        matches!(self.form, Form::Heading(_))
    }

    pub fn is_shelved(&self) -> bool {
        self.status.is_some_and(Status::is_shelved)
    }
}

pub(super) fn read(text: &str, tree: &Tree, mentions: &[Mention], facts: &mut Facts) -> Vec<Item> {
    let all: Vec<Item> = mentions.iter().filter_map(|it| item(text, tree, it, facts)).collect();
    let mut items = without_repeats(&all);
    // A plan may keep its progress in a checklist.
    let is_ticked = |item: &&Item| {
        item.form == Form::Listed
            && tree
                .line_at(item.span.start)
                .is_some_and(|it| text[it.span].to_lowercase().starts_with("[x]"))
    };
    let ticked: BTreeSet<_> =
        all.iter().filter(is_ticked).map(|item| (item.is_epic, item.id)).collect();
    for item in items.iter_mut().filter(|item| ticked.contains(&(item.is_epic, item.id))) {
        item.status = item.status.or(Some(Status::Done));
    }
    let detailed: BTreeSet<_> =
        items.iter().filter(|it| !it.is_epic).map(|it| it.id.epic()).collect();
    let bare = items
        .iter()
        .filter(|it| it.is_epic && it.is_heading() && !detailed.contains(&it.id.epic()));
    let counted: Vec<_> = bare.flat_map(|epic| counted(text, tree, facts, epic)).collect();
    items.extend(counted);
    items.sort_by_key(|item| item.span);
    items.dedup_by_key(|item| item.span);
    for index in 0..items.len() {
        let next = items.get(index + 1).map_or(text.len(), |it| it.extent.start);
        let item = &mut items[index];
        let own_end = item.extent.end.min(next).max(item.title.end);
        if !item.is_heading() {
            item.extent.end = own_end;
        }
        let opening = tree.within(Span::new(item.title.end, own_end));
        // An epic has no criteria, so a status anywhere above its first heading is its own.
        let head = opening.iter().take_while(|it| item.is_epic && !it.is_heading());
        let own = head.enumerate().filter(|(_, it)| it.depth == 0).last().map_or(0, |it| it.0 + 1);
        let stated = status_line::status_among(text, &opening[..opening.len().min(own.max(4))]);
        item.unknown_status = stated.filter(|it| it.status.is_none()).map(|it| it.span);
        let stated = stated.and_then(|it| it.status);
        item.status = item.status.or(stated.filter(|it| it.is_shelved() || it.is_finished()));
    }
    for item in &items {
        if item.form != Form::Counted {
            facts.references.push(super::kinds::to_id(item.span, item.is_epic, Need::Declaration));
        }
        let name = format!("{} {}", item.id, &text[item.title]);
        let kind = if item.is_epic { "epic" } else { "story" };
        facts.symbols.push(Symbol { name, kind, span: item.span, extent: item.extent });
    }
    items
}

/// What stands between "Story" and the colon that start `line`: an id, a number or nothing.
pub fn story_label(line: &str) -> Option<&str> {
    let (label, _) =
        line.trim_start_matches(|c: char| !c.is_alphabetic()).split_once([':', '：'])?;
    let rest = language::words(|it| it.story).find_map(|word| {
        let (start, rest) = label.split_at_checked(word.len())?;
        prose::strip_suffix(start, word).map(|_| rest)
    })?;
    (!rest.starts_with(char::is_alphabetic)).then(|| rest.trim_matches([' ', '*']))
}

/// The stories of an epic that numbers them from 1.
fn counted(text: &str, tree: &Tree, facts: &Facts, epic: &Item) -> Vec<Item> {
    let lines = tree.within(Span::new(epic.title.end, epic.extent.end.max(epic.title.end))).iter();
    let led = lines.filter(|line| line.is_heading() || line.strong.is_some() && line.depth <= 1);
    let story = |line: &Line| {
        let number = match story_label(&text[line.span])? {
            "" => text[line.marker?].trim_end_matches(['.', ')']),
            number => number,
        };
        let id = Id::parse(&format!("{}.{}", epic.id, number.parse::<u8>().ok()?))?;
        let (_, rest) = text[line.span].split_once([':', '：'])?;
        let title = rest.trim_start_matches(['*', ' ']).split("**").next()?.trim_end();
        let end = match prose::heading_above(text, facts, line.span.start) {
            Some((index, _)) if line.is_heading() => facts.markdown.section(index, text).end,
            above => facts
                .markdown
                .headings(text)
                .get(above?.0 + 1)
                .map_or(text.len(), |it| it.span.start),
        };
        let extent = Span::new(lines::line_at(text, line.span.start).start, end);
        let (span, title) = (Span::of(text, number), Span::of(text, title));
        Some(Item {
            id,
            is_epic: false,
            span,
            title,
            extent,
            form: Form::Counted,
            status: Stated::remarked(rest),
            unknown_status: None,
        })
    };
    led.filter_map(story).collect()
}

/// Beside headings, other forms mostly repeat or discuss them. One that stands in its own epic,
/// and has no heading, is a story all the same.
fn without_repeats(all: &[Item]) -> Vec<Item> {
    let headings = || all.iter().filter(|it| it.is_heading());
    let headed: BTreeSet<_> = headings().map(|it| (it.is_epic, it.id)).collect();
    let detailed: BTreeSet<_> =
        headings().filter(|it| !it.is_epic).map(|it| it.id.epic()).collect();
    let has_epics = headings().any(|it| it.is_epic);
    let mut epic = None;
    let is_kept = |it: &&Item| {
        if it.is_heading() {
            epic = Some(**it).filter(|it| it.is_epic).or(epic);
            return true;
        } else if it.is_epic {
            return !has_epics;
        }
        let is_at_home =
            epic.is_some_and(|epic: Item| it.id.is_within(epic.id) && epic.extent.covers(it.span));
        let is_new = match it.form {
            Form::Bold => !headed.contains(&(false, it.id)),
            _ => !detailed.contains(&it.id.epic()),
        };
        detailed.is_empty() || (is_at_home && is_new)
    };
    all.iter().filter(is_kept).copied().collect()
}

/// The epic or story that `mention` introduces, if it leads a heading, a list item or bold text.
pub(super) fn item(text: &str, tree: &Tree, mention: &Mention, facts: &Facts) -> Option<Item> {
    let Mention { id, span, is_epic, keyword, other_end } = *mention;
    let line = tree.line_at(keyword?).filter(|it| it.span.covers(span))?;
    let (lead, rest) = (&text[line.span.start..keyword?], &text[span.end..line.span.end]);
    let bare =
        ["user ", "用户"].iter().find_map(|it| prose::strip_suffix(lead, it)).unwrap_or(lead);
    // `2025-10-21: Story 8.1 completed` is an entry of a log.
    let is_dated = || lead.split(|c: char| !c.is_ascii_digit()).any(|it| it.len() == 4);
    if !prose::is_decoration(bare)
        || is_dated()
        || rest.starts_with(".x")
        || other_end.is_some()
        || facts.fences.at(span.start).is_some()
    {
        return None;
    }
    let is_titled =
        rest.trim_start_matches(['*', '_', ' ']).starts_with([':', '：', '-', '–', '—']);
    let form = match line.block {
        Block::Heading(level) => Form::Heading(level),
        Block::Text if is_titled && line.marker.is_some() => Form::Listed,
        Block::Text if is_titled && line.strong.is_some() => Form::Bold,
        _ => return None,
    };
    let trimmed = |end: usize| {
        let title = text[span.end..end.max(span.end)]
            .trim_start_matches(['*', ' ', '\t', ':', '：', '.', '-', '–', '—']);
        Span::of(text, title.trim_end_matches(['*', ' ', '\t']))
    };
    let in_bold = if line.is_heading() { None } else { line.strong.map(|it| trimmed(it.end)) };
    let title = in_bold.filter(|it| !it.is_empty()).unwrap_or_else(|| trimmed(line.span.end));
    let above = prose::heading_above(text, facts, span.start).map(|(index, _)| index);
    let extent = match above {
        Some(index) if line.is_heading() => facts.markdown.section(index, text),
        _ => {
            let next = facts.markdown.headings(text).get(above.map_or(0, |index| index + 1));
            Span::new(
                line.marker.unwrap_or(line.span).start,
                next.map_or(text.len(), |it| it.span.start),
            )
        }
    };
    let is_struck =
        lead.contains("~~") || (text[title].starts_with("~~") && text[title].ends_with("~~"));
    let status = if is_struck { Some(Status::Closed) } else { Stated::remarked(rest) };
    Some(Item { id, is_epic, span, title, extent, form, status, unknown_status: None })
}
