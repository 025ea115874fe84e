//! Where a story's text stands among the others of its epic.
//!
//! A story owns the gap above it, rules included. So one that is taken out and put back leaves
//! every byte as it was.

use crate::language::Id;
use crate::project::{Document, Edit};
use crate::sprint::facts::details;
use crate::sprint::facts::outline::{Form, Item};
use crate::syntax::markdown::inert;
use crate::syntax::{Span, lines};

pub fn items(document: &Document) -> impl Iterator<Item = &Item> + Clone {
    details(document).into_iter().flat_map(|it| &it.outline)
}

/// Where the last words before `offset` end, with the rest of their line.
pub fn content_end(text: &str, offset: usize) -> usize {
    let end = text[..offset].trim_end().len();
    let line = lines::line_at(text, end);
    let above = text[..line.start].trim_end().len();
    // Right under words, dashes make a heading.
    let is_rule = text[line].trim() == "---" && lines::spans(&text[above..line.end]).count() > 2;
    if is_rule { content_end(text, line.start) } else { line.end.min(offset) }
}

/// A story's text, with the gap above it.
pub fn piece(text: &str, item: &Item) -> Span {
    let first = lines::line_at(text, item.span.start);
    let mut end = item.extent.end.max(first.end);
    if item.form == Form::Listed {
        let depth = |line: Span| lines::indentation(&text[line]).len();
        let below = lines::spans(&text[first.end..end]).map(|it| it.shifted(first.end as isize));
        let mut outside =
            below.filter(|&it| !text[it].trim().is_empty() && depth(it) <= depth(first));
        end = outside.next().map_or(end, |it| it.start);
    }
    Span::new(content_end(text, first.start), content_end(text, end))
}

/// Where the piece of the story `id` belongs, with the story or the epic beside it.
pub fn spot(document: &Document, id: Id) -> Option<(usize, Item)> {
    let text = document.text();
    let stories = items(document).filter(|it| !it.is_epic && it.id.shares_epic_with(id));
    let earlier = stories.clone().filter(|it| it.id < id);
    if let Some(previous) = earlier.clone().max_by_key(|it| it.id) {
        let peer = earlier.filter(|it| it.id.depth() == id.depth()).max_by_key(|it| it.id);
        return Some((piece(text, previous).end, *peer.unwrap_or(previous)));
    } else if let Some(next) = stories.min_by_key(|it| it.id) {
        return Some((piece(text, next).start, *next));
    }
    let epics = items(document).filter(|it| it.is_epic && it.is_heading() && it.id == id.epic());
    epics.last().map(|epic| (content_end(text, epic.extent.end), *epic))
}

/// Adds stories, which follow one another, in the style of their neighbour.
pub fn add(document: &Document, stories: &[(Id, &str)]) -> Option<Edit> {
    let (text, (offset, model)) = (document.text(), spot(document, stories.first()?.0)?);
    let (newline, line) = (lines::ending(text), lines::line_at(text, model.span.start));
    let last = items(document).filter(|it| !it.is_epic && it.id.shares_epic_with(model.id)).last();
    let usual = last
        .map_or("", |it| &text[piece(text, it).start..lines::line_at(text, it.span.start).start]);
    let gap = match model.form {
        _ if usual.contains("---") => usual.to_owned(),
        Form::Listed => newline.to_owned(),
        _ => newline.repeat(2),
    };
    let (lead, joint) = match model.form {
        Form::Heading(level) if model.is_epic => {
            ("#".repeat(usize::from(level + 1).min(6)) + " Story ", ": ")
        }
        _ => {
            // Ticks, emoji and strokes tell of the neighbour's status.
            let is_kept = |c: &char| c.is_alphanumeric() || (c.is_ascii() && *c != '~');
            let lead: String = text[line.start..model.span.start].chars().filter(is_kept).collect();
            let joint = &text[model.span.end..model.title.start];
            let joint = if model.title.is_empty() { ": " } else { joint };
            (lead.replace("[x]", "[ ]").replace("#  ", "# "), joint)
        }
    };
    let is_bold = (lead.matches("**").count() + joint.matches("**").count()) % 2 == 1;
    let close = if is_bold { "**" } else { "" };
    let written = |(id, title): &(Id, &str)| {
        format!("{gap}{lead}{}{joint}{title}{close}", id.spelt_like(&text[model.span]))
    };
    Some(Edit::insert(offset, stories.iter().map(written).collect::<String>()))
}

/// Keeps a typed title from becoming a link or HTML. What is in backticks is code already.
pub fn escaped(title: &str) -> String {
    let parts = title
        .split('`')
        .enumerate()
        .map(|(index, part)| if index % 2 == 0 { inert(part) } else { part.to_owned() });
    parts.collect::<Vec<_>>().join("`")
}
