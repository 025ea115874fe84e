use super::tree_of_waiter;
use crate::check::{Check, Evidence, Rule};
use crate::sprint::read::tickets;

pub static RULE: Rule = Rule {
    name: "circular-prerequisite",
    evidence: Evidence::Broken,
    summary: "Tickets wait on each other in a circle",
    explanation: "None of them can ever start, and BMad's script stops for the whole initiative. A ticket also waits on
the `after` of its epic's envelope, and an epic on all its tickets. Remove one `after` of the circle.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tree) = tree_of_waiter(cx) else { return };
    let (sprint, document) = (tickets::sprint(cx.snapshot, &tree), cx.document);
    let circles =
        sprint.waits_in(document).filter_map(|(wait, _)| Some((wait, sprint.circle(wait)?)));
    for (wait, circle) in circles {
        let message = format!(
            "{} waits on itself: it is after {}",
            tree.label(wait.waiter),
            circle.labels(&sprint).join(", which is after ")
        );
        let top = &tree.groups[tree.top()].slug;
        cx.report(wait.span, message).caused_by(format!(
            "{} {top} {}",
            document.place.project,
            circle.key()
        ));
    }
}
