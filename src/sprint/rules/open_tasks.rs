use crate::check::{Check, Evidence, Rule};
use crate::language::Status;

pub static RULE: Rule = Rule {
    name: "open-tasks",
    evidence: Evidence::Guess,
    summary: "A story is done, and some of its tasks are not ticked",
    explanation: "Either work was skipped or the list was not kept. Teams often leave a task open on purpose, so this
is one hint, at the first open box.",
    check,
};

fn check(cx: &mut Check) {
    let Some((_, file)) = super::story(cx).filter(|(_, it)| it.status() == Some(Status::Done))
    else {
        return;
    };
    if let [first, others @ ..] = &file.record().open_tasks[..] {
        let more =
            if others.is_empty() { String::new() } else { format!(", like {} more", others.len()) };
        cx.report(
            *first,
            format!("the story is done, but this task is open{more}; tick it or reopen the story"),
        );
    }
}
