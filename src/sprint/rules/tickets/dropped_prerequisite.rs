use super::tree_of_waiter;
use crate::check::{Check, Rule, Severity};
use crate::sprint::read::tickets::State;

pub static RULE: Rule = Rule {
    name: "dropped-prerequisite",
    severity: Some(Severity::Warning),
    summary: "A ticket that has not started waits on one that was dropped",
    explanation: "A dropped ticket or epic never meets a prerequisite, so what waits on it is never offered as ready.
Remove the item from `after`, or name what took its place.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tree) = tree_of_waiter(cx) else { return };
    let document = cx.document;
    for wait in tree.waits().written.iter().filter(|it| it.record.is_in(document)) {
        let is_waiting = matches!(tree.state(wait.waiter), State::Planned | State::Backlog)
            && !matches!(tree.groups[tree.group_of(wait.waiter)].status(), "done" | "dropped");
        if is_waiting && tree.state(wait.on) == State::Dropped {
            let [on, waiter] = [wait.on, wait.waiter].map(|it| tree.label(it));
            cx.report(wait.span, format!("{on} was dropped, so {waiter} can never start"));
        }
    }
}
