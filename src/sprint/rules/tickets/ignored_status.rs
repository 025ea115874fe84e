use super::tree;
use crate::check::{Check, Evidence, Rule};

pub static RULE: Rule = Rule {
    name: "ignored-status",
    evidence: Evidence::Guess,
    summary: "A `status` stands where nothing reads it",
    explanation: "A ticket's status is its plan's, and an epic's is its envelope's. `tickets.toml` holds none, and a leaf
file's counts only until there is a plan. `callsheet sprint set` writes a status in the right place.",
    check,
};

fn check(cx: &mut Check) {
    let Some((tree, group)) = tree(cx) else { return };
    let listings =
        tree.groups.iter().filter_map(|it| Some((it.listing.as_ref()?, "its envelope's")));
    let tickets = || tree.tickets_of(group).map(|(_, it)| it);
    let entries = tickets().filter_map(|it| it.entry.as_ref());
    let leaves = tickets().filter(|it| it.plan.is_some()).filter_map(|it| it.leaf.as_ref());
    for (record, read) in listings.chain(entries.chain(leaves).map(|it| (it, "its plan's"))) {
        if record.is_in(cx.document)
            && let Some(status) = record.node().entry("status")
        {
            cx.report(status.key.span, format!("this `status` does nothing; {read} counts"));
        }
    }
}
