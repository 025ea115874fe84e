use super::tree_of_waiter;
use crate::check::{Check, Evidence, Rule};
use crate::sprint::model::{Sprint, Target};
use crate::sprint::read::tickets::{self, Tree};

pub static RULE: Rule = Rule {
    name: "epic-order",
    evidence: Evidence::Guess,
    summary: "What an epic declares in `after` disagrees with its tickets, or with the order of the list",
    explanation: "The `after` of an `[[epic]]` only declares; tickets and envelopes do the waiting. This points out a
declaration that nothing carries, a ticket that waits on an epic which is not declared, and an epic
that waits on a later one. Finished epics are not checked.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tree) = tree_of_waiter(cx) else { return };
    if tree.groups.iter().any(|it| it.unread.is_some()) {
        return;
    }
    let (sprint, document) = (tickets::sprint(cx.snapshot, &tree), cx.document);
    let is_open = |at: usize| {
        tree.groups[at].listing.is_some() && !matches!(tree.groups[at].status(), "done" | "dropped")
    };
    for epic in (0..tree.top()).filter(|&it| is_open(it)) {
        if tree.groups[epic].listing.as_ref().is_some_and(|it| it.is_in(cx.document)) {
            check_declared(cx, &tree, &sprint, epic);
        }
    }
    for (wait, on) in sprint.waits_in(document).filter(|_| !tree.is_parent) {
        let [epic, on] = [wait.waiter, on].map(|it| tree.group_of(it));
        if epic == on
            || !is_open(epic)
            || !is_open(on)
            || tree.declared(epic).any(|it| it.1 == Some(on))
        {
            continue;
        }
        let [own, other] = [epic, on].map(|it| &tree.groups[it].slug);
        if on > epic {
            cx.report(wait.span, format!("`{other}` comes after `{own}` in the build order"));
        } else if wait.waiter != Target::Epic(epic) {
            cx.report(
                wait.span,
                format!("the table of `{own}` does not declare that it is after `{other}`"),
            );
        }
    }
}

fn check_declared(cx: &mut Check, tree: &Tree, sprint: &Sprint, epic: usize) {
    let own = &tree.groups[epic].slug;
    for (node, on) in tree.declared(epic).filter_map(|(node, on)| Some((node, on?))) {
        let (span, other) = (node.content(cx.text), &tree.groups[on].slug);
        let is_carried = sprint.waits.iter().any(|wait| {
            tree.group_of(wait.waiter) == epic && wait.on.is_some_and(|it| tree.group_of(it) == on)
        });
        if on > epic {
            cx.report(span, format!("`{other}` comes after `{own}` in the build order"));
        } else if !is_carried
            && tree.tickets_of(epic).next().is_some()
            && tree.groups[on].status() != "done"
        {
            cx.report(
                span,
                format!("this blocks nothing, since no ticket of `{own}` waits on `{other}`"),
            );
        }
    }
}
