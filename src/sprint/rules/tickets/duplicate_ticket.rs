use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::tree;
use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::record::{Record, Role};
use crate::sprint::facts::tickets::TicketFile;

pub static RULE: Rule = Rule {
    name: "duplicate-ticket",
    evidence: Evidence::Broken,
    summary: "Two tickets or epics share an id or a slug, or a ticket has two plans",
    explanation: "BMad's script stops for the whole initiative. An id is unique in its own `tickets.toml`, where `6`,
`\"6\"` and `\"06\"` are the same; a `tracker_id` is unique in the initiative. Ids are permanent, so give
the newer ticket one that was never used.",
    check,
};

fn check(cx: &mut Check) {
    let Some((tree, group)) = tree(cx) else { return };
    let (own, root) = (&tree.groups[group], cx.facts.root());
    let id = |it: &Record| it.id().map(str::to_owned);
    match Role::of(root) {
        _ if cx.document.is(TicketFile::List) => {
            let entries = tree.tickets_of(group).filter_map(|(_, it)| it.entry.as_ref());
            report_repeats(cx, entries, "id", "another entry has the id", id);
            let listings = || tree.groups.iter().filter_map(|it| it.listing.as_ref());
            let child = if tree.is_parent { "initiative" } else { "epic" };
            let slug = |it: &Record| Some(it.text("slug").to_owned()).filter(|it| !it.is_empty());
            report_repeats(cx, listings(), "id", &format!("another {child} has the id"), id);
            report_repeats(cx, listings(), "slug", &format!("another {child} has the slug"), slug);
        }
        Some(Role::Leaf) => {
            report_repeats(cx, own.pages(Role::Leaf), "id", "another leaf file has the id", id)
        }
        Some(Role::Plan) => {
            let planned =
                |it: &Record| Some(tree.planned_by(group, it.text("ticket"))?.to_string());
            report_repeats(
                cx,
                own.pages(Role::Plan),
                "ticket",
                "another plan is for the ticket",
                planned,
            );
        }
        None => {}
    }
    if root.text_at(&["tracker_id"]).is_some_and(|it| !it.is_empty()) {
        let tracked = tree.tracked().map(|(_, record)| record);
        let tracker_id = |it: &Record| Some(it.text("tracker_id").to_lowercase());
        report_repeats(
            cx,
            tracked,
            "tracker_id",
            "another ticket has the `tracker_id`",
            tracker_id,
        );
    }
}

/// Reports each of `records` in this document whose identity an earlier one has.
fn report_repeats<'r>(
    cx: &mut Check,
    records: impl Iterator<Item = &'r Record>,
    key: &str,
    problem: &str,
    identity: impl Fn(&Record) -> Option<String>,
) {
    let mut firsts: FxHashMap<String, &Record> = FxHashMap::default();
    for record in records {
        match identity(record).map(|it| firsts.entry(it)) {
            Some(Entry::Vacant(free)) => _ = free.insert(record),
            Some(Entry::Occupied(taken)) if record.is_in(cx.document) => {
                let first = taken.get();
                let place = if first.is_in(cx.document) {
                    String::new()
                } else {
                    format!(": {}", first.document.file_name())
                };
                cx.report(
                    record.span(key).unwrap_or_default(),
                    format!("{problem} `{}`{place}", record.text(key)),
                )
                .related(
                    &first.document.path,
                    first.span(key).unwrap_or_default(),
                    "the first one",
                );
            }
            _ => {}
        }
    }
}
