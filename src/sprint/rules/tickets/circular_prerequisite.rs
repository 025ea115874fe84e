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

const MAX_SHOWN: usize = 8;
/// Finding a circle costs a pass over the tree.
const MAX_PER_FILE: usize = 50;

fn check(cx: &mut Check) {
    let Some(tree) = tree_of_waiter(cx) else { return };
    let (sprint, document) = (tickets::sprint(cx.snapshot, &tree), cx.document);
    let circles =
        sprint.waits_in(document).filter_map(|(wait, _)| Some((wait, sprint.circle(wait)?)));
    for (wait, mut way) in circles.take(MAX_PER_FILE) {
        let mut labels: Vec<&str> = way.iter().map(|&it| sprint.label(it)).collect();
        if labels.len() > MAX_SHOWN {
            labels.splice(MAX_SHOWN - 1..labels.len() - 1, ["…"]);
        }
        way.sort();
        let message = format!(
            "{} waits on itself: it is after {}",
            tree.label(wait.waiter),
            labels.join(", which is after ")
        );
        let top = &tree.groups[tree.top()].slug;
        cx.report(wait.span, message)
            .caused_by(format!("{} {top} {way:?}", document.place.project));
    }
}
