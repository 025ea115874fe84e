use crate::check::{Check, Evidence, Rule};
use crate::sprint::read::{Planned, missing};

pub static RULE: Rule = Rule {
    name: "stale-key",
    evidence: Evidence::Guess,
    summary: "A tracker key differs from the slug of its story's title",
    explanation: "Callsheet joins by id, but BMad's sprint script joins by the whole key: regenerating the tracker
drops this key's status. About one real key in four differs, so the rule is off unless you turn it on.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tracked) = super::tracker(cx) else { return };
    let planned = Planned::of(cx.snapshot, &tracked.sources);
    for row in tracked.stories() {
        if let Some(key) = missing::fresh_key(&tracked, &planned, row) {
            let message = format!(
                "regenerating the tracker would start `{key}` afresh; match the key to the title"
            );
            cx.report(row.key, message).replacement(&key, false);
        }
    }
}
