//! Placeholders and conditions, whose names reach no further than their file.

use crate::project::{Document, MarkupUse, Snapshot};
use crate::syntax::markup::{Block, Form};
use crate::syntax::{Format, Span};

pub struct LocalName {
    pub form: Form,
    pub at_cursor: Span,
    pub occurrences: Vec<Span>,
}

pub fn at(snapshot: &Snapshot, document: &Document, cursor: usize) -> Option<LocalName> {
    let text = document.text();
    let parsed;
    let blocks = match document.kind().markup_use() {
        MarkupUse::Placeholders if document.format() == Format::Markdown => {
            let fences = document.facts.fences.bodies();
            parsed = snapshot.with_parsers(&document.path, |parsers| parsers.markup(text, &fences));
            &parsed.blocks
        }
        _ => &document.facts.markup.blocks,
    };
    let holds_cursor = |block: &&Block| match block.form {
        Form::Placeholder => block.span().touches(cursor),
        Form::Condition => {
            block.open.touches(cursor) || block.close.is_some_and(|it| it.touches(cursor))
        }
        _ => false,
    };
    let block = blocks.iter().rev().find(holds_cursor)?;
    let names = |block: &Block| {
        let is_condition = block.form == Form::Condition;
        [Some(block.name), block.closing_name].into_iter().flatten().map(move |span| {
            let subject = text[span].split(|c| is_condition && "=!<>".contains(c)).next();
            Span::at(span.start, subject.unwrap_or_default().trim_end().len())
        })
    };
    let at_cursor = names(block).min_by_key(|span| span.start.abs_diff(cursor))?;
    let name = &text[at_cursor];
    if name.is_empty() || name.contains(['\n', '{']) {
        return None;
    }
    let alike = blocks.iter().filter(|other| other.form == block.form).flat_map(names);
    let mut occurrences: Vec<Span> = alike.filter(|&span| &text[span] == name).collect();
    occurrences.sort_unstable();
    Some(LocalName { form: block.form, at_cursor, occurrences })
}
