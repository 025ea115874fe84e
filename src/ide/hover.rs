use std::collections::BTreeSet;
use std::fmt::Write;

use super::names::Names;
use super::navigation;
use crate::check::visibility;
use crate::project::{Document, Location, Lookup, Snapshot, paths};
use crate::syntax::markup::{Block, Form};
use crate::syntax::{Span, lines, markdown};

const MAX_USERS: usize = 8;

/// Markdown about what is under the cursor, and the text it is about.
/// What is under the cursor, and why each finding there has its level.
pub fn hover(snapshot: &Snapshot, document: &Document, cursor: usize) -> Option<(Span, String)> {
    let findings = visibility::shown(snapshot, &document.path, false).into_iter();
    let reasons = findings.filter(|found| found.span.contains(cursor));
    let reasons =
        reasons.map(|found| (found.span, format!("`{}`: {}", found.rule.name, found.why().text)));
    let parts = subject(snapshot, document, cursor).into_iter().chain(reasons);
    parts.reduce(|(span, text), (_, reason)| (span, format!("{text}\n\n{reason}")))
}

fn subject(snapshot: &Snapshot, document: &Document, cursor: usize) -> Option<(Span, String)> {
    if let Some(reference) = document.facts.reference_at(cursor)
        && let Some(explanation) = Lookup::new(snapshot, document).explain(reference)
    {
        return Some((reference.span, explanation));
    }
    if let Some((span, target)) = navigation::definition(snapshot, document, cursor) {
        return Some((span, describe(snapshot, document, &target)));
    }
    let is_on = |block: &&Block| match block.form {
        Form::Placeholder | Form::Label => block.span().contains(cursor),
        _ => block.open.contains(cursor) || block.close.is_some_and(|close| close.contains(cursor)),
    };
    if let Some(block) = document.facts.markup.blocks.iter().rev().find(is_on) {
        let span = block.close.filter(|close| close.contains(cursor)).unwrap_or(block.open);
        let span = if span.contains(cursor) { span } else { block.span() };
        return Some((span, meaning(block).to_owned()));
    }
    if let Some((path, _, entry)) = document.facts.root().key_at(cursor) {
        let keys = document.kind().keys(snapshot, document, &path);
        let meaning =
            keys.into_iter().find(|key| key.text == entry.name()).and_then(|key| key.detail);
        let rule = if path == ["rules"] { crate::check::named(entry.name()) } else { None };
        return Some((entry.key.span, meaning.or(rule.map(|rule| rule.documentation()))?));
    }
    let title = document.headings().first().filter(|title| title.span.contains(cursor))?;
    document.kind().resource(snapshot, document)?;
    Some((
        title.span,
        describe(snapshot, document, &Location { path: document.path.clone(), span: None }),
    ))
}

fn describe(snapshot: &Snapshot, from: &Document, target: &Location) -> String {
    let path = format!("`{}`", paths::relative(&target.path, &from.place.project));
    let Some(document) = snapshot.document(&target.path) else { return path };
    let is_whole = target.span.is_none();
    let mut text = match document.kind().resource(snapshot, &document) {
        Some(resource) if is_whole => {
            format!("**{}** {} · {path}", markdown::inert(&resource.name), resource.kind)
        }
        _ => path,
    };
    let about = match target.span {
        Some(span) => {
            [lines::before(document.text(), span.start), lines::after(document.text(), span.start)]
                .concat()
        }
        None => super::plain_text::summary(&document),
    };
    let outline = if is_whole { document.kind().outline(snapshot, &document) } else { None };
    for part in [
        markdown::inert(about.trim().trim_start_matches(['#', ' '])),
        outline.unwrap_or_default(),
        users(snapshot, from, target),
    ] {
        if !part.is_empty() {
            let _ = write!(text, "\n\n{}", part.trim_end());
        }
    }
    text
}

fn users(snapshot: &Snapshot, from: &Document, target: &Location) -> String {
    let uses = snapshot.recent_uses(from, target);
    let others = uses.iter().filter(|user| user.path != target.path);
    let names: BTreeSet<String> =
        others.map(|user| format!("`{}`", snapshot.get::<Names>(&user.path).label)).collect();
    let shown = names.iter().take(MAX_USERS).cloned().collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => String::new(),
        1..=MAX_USERS => format!("Used by {shown}"),
        count => format!("Used by {shown} and {} more", count - MAX_USERS),
    }
}

fn meaning(block: &Block) -> &'static str {
    match (block.form, block.close) {
        (Form::Instruction, _) => "**Instruction** for the model. It never reaches the document.",
        (Form::Label, _) => {
            "**Label** that says when a checklist item applies. It needs no closer."
        }
        (Form::Placeholder, _) => {
            "**Placeholder**, filled by the model or by `create-doc --set name=value`."
        }
        (Form::Repeat, Some(_)) => "**Repeat**: what is inside appears once for each item.",
        (Form::Repeat, None) => "**Repeat** what is above, once for each item. It needs no closer.",
        (Form::Condition, _) => {
            "**Condition**: what is inside appears only if it holds. `create-doc --set name=false` leaves it out."
        }
        (Form::Example, _) => "**Example** for the model. It never reaches the document.",
    }
}
