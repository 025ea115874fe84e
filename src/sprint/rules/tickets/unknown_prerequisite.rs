use super::tree;
use crate::check::{Check, Evidence, Rule, closest};
use crate::project::Edit;
use crate::sprint::facts::kinds::{After, Declared};
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::read::tickets::{Item, Miss, Tree};
use crate::syntax::Span;

pub static RULE: Rule = Rule {
    name: "unknown-prerequisite",
    evidence: Evidence::Broken,
    summary: "An `after` names no ticket and no epic",
    explanation: "BMad's script stops for the whole initiative. A bare `3` is a sibling, `\"2.3\"` is entry 3 of the epic
whose id is 2, and `\"epic-cart\"` is that whole epic once it has a folder. Any other string is a
lettered id, a leaf file beside it or a `tracker_id`. Nothing reaches into another initiative or the
backlog.",
    check,
};

fn check(cx: &mut Check) {
    let Some((tree, group)) = tree(cx) else { return };
    let is_gate = cx.document.is(TicketFile::Envelope);
    // The script does not follow an initiative's own `after`.
    if is_gate && tree.gate(group).is_none() {
        return;
    }
    for broken in cx.broken(|it| it.is::<After>() || it.is::<Declared>()) {
        let (text, span) = (broken.written, broken.reference.span);
        let problem = match broken.reference.of_kind::<After>() {
            Some(kind) => match tree
                .prerequisite(group, Item { text, is_integer: kind.is_integer, is_gate })
            {
                Err(Miss::Absent(why)) => why,
                _ => continue,
            },
            None => format!("nothing in this list has the id or the slug `{text}`"),
        };
        if broken.reference.is::<After>()
            && let Some(edit) = respelt(cx, &tree, group, span)
        {
            let meant = edit.text.clone();
            cx.report(span, format!("{problem}; write `{meant}`")).edit(
                format!("Change to `{meant}`"),
                edit,
                false,
            );
            continue;
        }
        // One number is as near to another as any.
        let is_name = text.len() > 4 && !text.starts_with(char::is_numeric);
        let candidates = if is_name { cx.lookup.candidates(broken.reference) } else { Vec::new() };
        match closest(text, candidates.iter().map(|it| it.text.trim_matches('"'))) {
            Some(near) => {
                _ = cx.report(span, problem + &near.advice()).replacement(near.text, false)
            }
            None => _ = cx.report(span, problem),
        }
    }
}

/// The right spelling of a number that is a sibling's id in quotes, or an epic's id in a gate.
fn respelt(cx: &Check, tree: &Tree, group: usize, span: Span) -> Option<Edit> {
    let text = &cx.text[span];
    if cx.document.is(TicketFile::Envelope) {
        return Some(Edit::replace(span, &tree.groups[tree.listed(text)?].slug))
            .filter(|it| it.text != text);
    }
    tree.ticket_with_id(group, text)?;
    let is_quoted = cx.text[..span.start].ends_with(['"', '\'']);
    is_quoted.then(|| Edit::replace(Span::new(span.start - 1, span.end + 1), text))
}
