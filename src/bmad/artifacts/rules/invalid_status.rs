use crate::bmad::artifacts::facts::tracker::Role;
use crate::bmad::artifacts::facts::{Stated, Status};
use crate::check::{Check, Rule, Severity, closest};

pub static RULE: Rule = Rule {
    name: "invalid-status",
    severity: Some(Severity::Error),
    summary: "A status is outside the vocabulary",
    explanation:
        "BMad's sprint script rejects a tracker status that it does not know, and resets it when it
regenerates the file. `drafted` and `contexted`, which early releases wrote, are accepted. Another
word for a legal status, such as `completed`, is a warning with a safe fix.

Stories are read by people, so there only a misspelt status is a warning and any other word a hint.",
    check,
};

fn check(cx: &mut Check) {
    if let Some((_, file)) = super::story(cx) {
        let Some(stated) = file.story().stated().filter(|it| it.status.is_none()) else { return };
        let written = &cx.text[stated.span];
        let known =
            [Status::Draft, Status::Ready, Status::InProgress, Status::Review, Status::Done];
        let known = known.map(|it| it.spelt_like(written));
        let message = format!("`{written}` is not a story status; use one of {}", known.join(", "));
        let report = cx.report(stated.span, message);
        match closest(written, known).filter(|it| it.text.len().abs_diff(written.len()) < 2) {
            Some(near) => report.at_most(Severity::Warning).replacement(near.text, false),
            None => report.at_most(Severity::Hint),
        };
    } else if let Some((_, tracked)) = super::tracker(cx) {
        for (_, row) in
            tracked.rows.iter().filter(|(_, row)| !row.role.allows(tracked.text(row.value)))
        {
            let (written, legal) = (&cx.text[row.value], row.role.statuses());
            let choice = format!("use one of {}", legal.join(", "));
            if written.is_empty() {
                cx.report(row.key, format!("this key has no status; {choice}"));
                continue;
            }
            let owner = match row.role {
                Role::Epic => "an epic",
                Role::Story => "a story",
                Role::Retrospective => "a retrospective",
            };
            let report =
                cx.report(row.value, format!("`{written}` is not a status of {owner}; {choice}"));
            if let Some(meant) = row.status.map(Status::name).filter(|it| legal.contains(it)) {
                // A note after the word would be lost.
                let is_bare =
                    Stated::read(written, written).is_some_and(|it| it.span.len() == written.len());
                report.at_most(Severity::Warning).replacement(meant, is_bare);
            } else if let Some(near) = closest(written, legal.iter().copied()) {
                report.replacement(near.text, false);
            }
        }
    }
}
