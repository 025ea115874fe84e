use super::tree_of_waiter;
use crate::check::{Check, Evidence, Rule};
use crate::language::Status;
use crate::sprint::read::tickets;

pub static RULE: Rule = Rule {
    name: "dropped-prerequisite",
    evidence: Evidence::Contradiction,
    summary: "A ticket that has not started waits on one that was dropped",
    explanation: "A dropped ticket or epic never meets a prerequisite, so what waits on it is never offered as ready.
Remove the item from `after`, or name what took its place.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tree) = tree_of_waiter(cx) else { return };
    let (sprint, document) = (tickets::sprint(cx.snapshot, &tree), cx.document);
    for (wait, on) in sprint.waits_in(document) {
        let is_waiting = sprint.status(wait.waiter).is_some_and(Status::is_unbegun)
            && !sprint.epics[tree.group_of(wait.waiter)].status.is_some_and(Status::is_finished);
        if is_waiting && sprint.status(on) == Some(Status::Closed) {
            let [on, waiter] = [on, wait.waiter].map(|it| tree.label(it));
            cx.report(wait.span, format!("{on} was dropped, so {waiter} can never start"));
        }
    }
}
