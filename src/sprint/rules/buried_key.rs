use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;
use crate::sprint::facts::tracker::Role;
use crate::sprint::read::Planned;
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "buried-key",
    evidence: Evidence::Contradiction,
    summary: "A tracker key has ended up inside a comment",
    explanation: "A lost line break turns a key into part of the comment before it, and the story drops out of the
sprint. A key that is commented out is a hint, and only while its story is still planned or has a file.
The fix puts the key back on a line of its own.",
    check,
};

fn check(cx: &mut Check) {
    let Some(tracked) = super::tracker(cx) else { return };
    for row in &tracked.buried {
        let id = &row.id;
        let (planned, before) =
            (Planned::of(cx.snapshot, &tracked.sources), lines::before(cx.text, row.key.start));
        let is_commented_out = before.trim() == "#";
        let is_alive = match row.role {
            Role::Story => {
                planned.stories.contains_key(id)
                    || tracked.sources.story(cx.snapshot, *id).is_some()
            }
            _ => !is_commented_out && tracked.rows.iter().any(|it| it.epic == *id),
        };
        if !is_alive && (is_commented_out || !planned.stories.is_empty()) {
            continue;
        }
        let first = tracked.rows.first().map(|it| lines::before(cx.text, it.key.start));
        let indentation = first.map_or("  ", lines::indentation);
        let kept = if is_commented_out { 0 } else { before.trim_end().len() };
        let newline = if is_commented_out { "" } else { lines::ending(cx.text) };
        let gap = Span::new(row.key.start - before.len() + kept, row.key.start);
        let message = format!(
            "`{}` is inside a comment, so it is not tracked; give it a line of its own",
            &cx.text[row.key]
        );
        cx.report(row.key, message).guess_if(is_commented_out).edit(
            "Take the key out of the comment",
            Edit::replace(gap, format!("{newline}{indentation}")),
            false,
        );
    }
}
