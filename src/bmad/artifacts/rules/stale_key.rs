use crate::bmad::artifacts::Planned;
use crate::bmad::artifacts::facts::tracker::{Role, story_key};
use crate::check::{Check, Rule};

pub static RULE: Rule = Rule {
    name: "stale-key",
    severity: None,
    summary: "A tracker key differs from the slug of its story's title",
    explanation: "Callsheet joins by id, but BMad's sprint script joins by the whole key: regenerating the tracker
drops this key's status. About one real key in four differs, so the rule is off unless you turn it on.",
    check,
};

fn check(cx: &mut Check) {
    let Some((sprint, tracked)) = super::tracker(cx) else { return };
    let planned = Planned::of(cx.snapshot, &sprint);
    for (id, row) in tracked.rows.iter().filter(|(_, row)| row.role == Role::Story) {
        let key = planned.stories.get(id).map(|entry| story_key(*id, entry.title()));
        if let Some(key) = key.filter(|key| *key != cx.text[row.key]) {
            cx.report(row.key, format!("regenerating the tracker would start `{key}` afresh; match the key to the title"))
                .replacement(&key, false);
        }
    }
}
