//! The epics and stories that a document lays out.

use super::mentions::Mention;
use super::{Id, Target, prose};
use crate::project::{Facts, Need, Symbol};
use crate::syntax::{Span, lines};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    pub id: Id,
    pub is_epic: bool,
    /// The id as written.
    pub span: Span,
    pub title: Span,
    pub extent: Span,
    /// Otherwise it is an item of a list.
    pub is_heading: bool,
}

pub(super) fn read(text: &str, mentions: &[Mention], facts: &mut Facts) -> Vec<Item> {
    let mut items: Vec<Item> = mentions.iter().filter_map(|it| item(text, it, facts)).collect();
    // Beside headings, a list only repeats or discusses them.
    let has_headings =
        [false, true].map(|epic| items.iter().any(|it| it.is_heading && it.is_epic == epic));
    items.retain(|it| it.is_heading || !has_headings[usize::from(it.is_epic)]);
    for index in 1..items.len() {
        let next = items[index].extent.start;
        let previous = &mut items[index - 1];
        if !previous.is_heading {
            previous.extent.end = previous.extent.end.min(next).max(previous.title.end);
        }
    }
    for item in &items {
        let (target, kind) =
            if item.is_epic { (Target::Epic, "epic") } else { (Target::Story, "story") };
        facts.references.push(target.at(item.span, Need::Declaration));
        let name = format!("{} {}", item.id, &text[item.title]);
        facts.symbols.push(Symbol { name, kind, span: item.span, extent: item.extent });
    }
    items
}

/// The epic or story that `mention` introduces, if it leads a heading or a list item.
pub(super) fn item(text: &str, mention: &Mention, facts: &Facts) -> Option<Item> {
    let keyword = mention.keyword?;
    let lead = lines::before(text, keyword);
    let bare =
        ["user ", "用户"].iter().find_map(|it| prose::strip_suffix(lead, it)).unwrap_or(lead);
    if !prose::is_decoration(bare) || lead.contains("~~") || facts.fences.at(keyword).is_some() {
        return None;
    }
    let rest = lines::after(text, mention.span.end);
    let above = prose::heading_above(text, facts, keyword);
    let heading = above.filter(|(_, heading)| heading.span.contains(keyword));
    let is_titled = rest.trim_start_matches(['*', ' ']).starts_with([':', '：', '-', '–', '—']);
    let is_listed = lead.ends_with("**")
        || lead.trim_start().starts_with(|c: char| "-*+".contains(c) || c.is_ascii_digit());
    if rest.starts_with(".x") || (heading.is_none() && !(is_titled && is_listed)) {
        return None;
    }
    let mut title = rest.trim_start_matches(['*', ' ', '\t', ':', '：', '.', '-', '–', '—']);
    if heading.is_none() {
        title = title.split("**").next().unwrap_or(title);
    }
    let title = title.trim_end_matches(['#', '*', ' ', '\t']);
    let extent = match heading {
        Some((index, _)) => facts.markdown.section(index, text),
        None => {
            let next = facts.markdown.headings(text).get(above.map_or(0, |(index, _)| index + 1));
            Span::new(keyword - lead.len(), next.map_or(text.len(), |it| it.span.start))
        }
    };
    let Mention { id, span, is_epic, .. } = *mention;
    Some(Item {
        id,
        is_epic,
        span,
        title: Span::of(text, title),
        extent,
        is_heading: heading.is_some(),
    })
}
