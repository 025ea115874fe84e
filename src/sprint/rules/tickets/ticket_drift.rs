use std::collections::BTreeSet;

use super::tree;
use crate::check::{Check, Evidence, Rule};
use crate::sprint::facts::record::Record;
use crate::sprint::model::{Target, Until};
use crate::sprint::read::tickets;

pub static RULE: Rule = Rule {
    name: "ticket-drift",
    evidence: Evidence::Contradiction,
    summary: "A leaf file's `after` or `hitl` differs from its entry's",
    explanation: "Once a ticket has a leaf file, that file's `after` and `hitl` count, even where they are absent. It is a
warning when a ticket would start before a prerequisite that only its entry names, and otherwise a
hint. Finished tickets are not checked.",
    check,
};

fn check(cx: &mut Check) {
    let Some((tree, group)) = tree(cx) else { return };
    let snapshot = cx.snapshot;
    for (_, ticket) in tree.tickets_of(group) {
        let (Some(entry), Some(leaf)) = (&ticket.entry, &ticket.leaf) else { continue };
        if !leaf.is_in(cx.document) || ticket.meaning().is_finished() {
            continue;
        }
        let mut report = |key: &str, message: String, evidence| {
            let span = leaf.node().entry(key).map_or(leaf.mark(), |it| it.key.span);
            let there = entry.span(key).unwrap_or(entry.mark());
            cx.report(span, message).evidence(evidence).related(
                &entry.document.path,
                there,
                "its entry",
            );
        };
        let named = |record: &Record| -> BTreeSet<Target> {
            tree.after(group, record).filter_map(|it| it.1.ok()).collect()
        };
        let (planned, own) = (named(entry), named(leaf));
        let lost: Vec<String> = planned
            .difference(&own)
            .filter(|&&it| !tickets::sprint(snapshot, &tree).is_met(it, Until::Built))
            .map(|&it| tree.label(it))
            .collect();
        if !lost.is_empty() && ticket.meaning().is_unbegun() {
            let message = format!(
                "its entry waits on {}, but only this file's `after` counts",
                lost.join(", ")
            );
            report("after", message, Evidence::Contradiction);
        } else if planned != own {
            report(
                "after",
                "this `after` differs from the entry's, and is the one that counts".to_owned(),
                Evidence::Guess,
            );
        }
        if entry.flag("hitl") != leaf.flag("hitl") {
            let message = format!(
                "the entry has `hitl = {}`, but only this file's counts",
                entry.flag("hitl")
            );
            report("hitl", message, Evidence::Guess);
        }
    }
}
