mod circular_prerequisite;
mod dropped_prerequisite;
mod duplicate_ticket;
mod epic_order;
mod ignored_status;
mod invalid_ticket_file;
mod invalid_ticket_list;
mod stale_ticket_reference;
mod ticket_drift;
mod ticket_layout;
mod unknown_prerequisite;
mod unusable_plan;

use std::sync::Arc;

use crate::check::{Check, Report, RuleGroup, closest};
use crate::sprint::facts::kinds::{After, Declared};
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::read::tickets::{Container, Script, Tree};
use crate::syntax::data::Node;
use crate::syntax::lines;

pub static RULES: RuleGroup = RuleGroup {
    title: "Tickets of BMad v7",
    rules: &[
        &invalid_ticket_list::RULE,
        &invalid_ticket_file::RULE,
        &duplicate_ticket::RULE,
        &unknown_prerequisite::RULE,
        &circular_prerequisite::RULE,
        &dropped_prerequisite::RULE,
        &unusable_plan::RULE,
        &ticket_layout::RULE,
        &ticket_drift::RULE,
        &epic_order::RULE,
        &ignored_status::RULE,
        &stale_ticket_reference::RULE,
    ],
};

/// What `after` was first called. A record with it follows rules that are not checked.
const EARLY_AFTER: &str = "blocked_by";

/// The tree that the document is read into, and its group there.
fn tree(cx: &Check) -> Option<(Arc<Tree>, usize)> {
    Tree::around(cx.snapshot, cx.document)
}

/// The document's tree, if the document has an `after` with items.
fn tree_of_waiter(cx: &Check) -> Option<Arc<Tree>> {
    cx.document.place.of_kind::<TicketFile>()?;
    if !cx.facts.references.iter().any(|it| it.is::<After>() || it.is::<Declared>()) {
        return None;
    }
    tree(cx).map(|(tree, _)| tree)
}

fn script(cx: &Check) -> Arc<Script> {
    Script::of(cx.snapshot, &cx.document.place.project)
}

fn reads_yaml(cx: &Check) -> bool {
    Container::at(cx.snapshot, &cx.document.place.root).is_some_and(|it| script(cx).reads_yaml(&it))
}

/// Reports a value of `key` that is set and is not one of `words`.
fn check_word<'c>(
    cx: &'c mut Check,
    record: &Node,
    key: &str,
    words: &Words,
    harm: &str,
) -> Option<Report<'c>> {
    const SYNONYMS: [(&str, &str); 6] = [
        ("review", "in-review"),
        ("in-review", "review"),
        ("ready", "ready-for-dev"),
        ("complete", "done"),
        ("completed", "done"),
        ("cancelled", "dropped"),
    ];
    let value = record.get(key).filter(|it| !it.is_null() && it.text() != Some(""))?;
    let (word, span) = (value.text().unwrap_or_default(), value.content(cx.text));
    if script(cx).accepts(words, word) {
        return check_comment(cx, value, key, harm);
    }
    let synonym = SYNONYMS.iter().find(|(from, to)| *from == word && words.known.contains(to));
    let meant =
        synonym.map(|it| it.1).or_else(|| Some(closest(word, words.known.iter().copied())?.text));
    let written = cx.text[span].lines().next().unwrap_or_default();
    let report = cx.report(
        span,
        format!("`{key}` is one of {}, not `{written}`{harm}", words.known.join(", ")),
    );
    Some(match meant {
        Some(meant) => report.replacement(meant, false),
        None => report,
    })
}

/// The line parser sees a comment only after quotes or three spaces.
fn check_comment<'c>(cx: &'c mut Check, value: &Node, key: &str, harm: &str) -> Option<Report<'c>> {
    let rest = lines::after(cx.text, value.span.end);
    let is_plain = cx.facts.embedded.is_some() && value.content(cx.text) == value.span;
    if !is_plain || !rest.trim_start().starts_with('#') || rest.starts_with("   ") || reads_yaml(cx)
    {
        return None;
    }
    let quoted = format!("\"{}\"", &cx.text[value.span]);
    let message = format!(
        "BMad's script reads this comment as part of `{key}`{harm}; put the value in quotes"
    );
    Some(cx.report(value.span, message).replacement(&quoted, true))
}
