use super::script;
use crate::check::{Check, Evidence, Rule};
use crate::project::paths;
use crate::sprint::facts::record::Role;
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::read::tickets::{Container, LIST_FILE};
use crate::syntax::{Span, lines};

pub static RULE: Rule = Rule {
    name: "ticket-layout",
    evidence: Evidence::Broken,
    summary: "An epic has no envelope, or its tickets are not where BMad's script looks",
    explanation: "An epic's folder holds a Markdown file of the same name. Its tickets lie beside that file in the flat
layout, and in `tickets/` in the nested one. Callsheet reads both, but each version of `tickets.py`
reads one. It is an error where the project's own script refuses the layout, and a warning where an
initiative mixes the two. `bmad migrate` moves flat tickets.",
    check,
};

fn check(cx: &mut Check) {
    let is_list = cx.document.is(TicketFile::List);
    if !is_list
        && (!cx.document.is(TicketFile::Page) || Role::of(cx.facts.root()) != Some(Role::Leaf))
    {
        return;
    }
    let Some(container) = Container::at(cx.snapshot, &cx.document.place.root) else { return };
    let (name, has_envelope) = (container.name(), cx.snapshot.is_file(&container.envelope()));
    let is_content =
        |line: &Span| !cx.text[*line].trim().is_empty() && !cx.text[*line].starts_with('#');
    let span = lines::spans(cx.text).find(is_content).unwrap_or_default();
    if is_list && container.is_epic() && !has_envelope {
        cx.report(
            span,
            format!("this epic has tickets and no envelope; create `{name}/{name}.md`"),
        );
    }
    // The backlog is flat in every layout, and a list speaks for the leaf files beside it.
    if !has_envelope || !is_list && cx.snapshot.is_file(&cx.document.folder().join(LIST_FILE)) {
        return;
    }
    let is_nested = cx.document.folder() != container.folder;
    let top_is_nested = Container::at(cx.snapshot, &container.top).is_some_and(|it| it.is_nested());
    let is_mixed = is_nested != top_is_nested || is_nested != container.is_nested();
    let (problem, evidence) = match script(cx).wants_nesting() {
        Some(true) if !is_nested => ("BMad's script refuses the flat layout".to_owned(), Evidence::Broken),
        Some(false) if is_nested => ("the installed script is older than this layout, and looks no further than the envelope's folder".to_owned(), Evidence::Contradiction),
        None if is_mixed => {
            let top = paths::relative(&container.top, &container.project);
            (format!("{top} mixes the flat and the nested layout"), Evidence::Contradiction)
        }
        _ => return,
    };
    let advice = if is_nested {
        "update BMad and finish `bmad migrate`".to_owned()
    } else {
        format!("`bmad migrate` moves this to `{name}/tickets/`")
    };
    cx.report(span, format!("{problem}; {advice}"))
        .evidence(evidence)
        .caused_by(format!("{} {is_nested}", container.top));
}
