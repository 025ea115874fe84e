use super::{EARLY_AFTER, check_word, reads_yaml};
use crate::check::{Check, Evidence, Rule};
use crate::method::v7::header;
use crate::project::Edit;
use crate::sprint::facts::record::{id_of, is_integer};
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::facts::tickets::{TABLES, TicketFile};
use crate::sprint::read::tickets::Container;
use crate::syntax::data::{Entry, Node, ScalarType, Value};
use crate::syntax::lines;

pub static RULE: Rule = Rule {
    name: "invalid-ticket-list",
    evidence: Evidence::Broken,
    summary: "A `tickets.toml` has a shape that BMad's script refuses",
    explanation: "One such fault stops `tickets.py` for the whole initiative. Every table needs an `id`, an entry a
`type`, and an epic a `slug`. `after`, `covers`, `references` and `notes` are lists. Keys that
Callsheet does not know are no fault.",
    check,
};

fn check(cx: &mut Check) {
    let is_list = cx.document.is(TicketFile::List);
    let Some(root) = is_list.then(|| cx.facts.parsed_root()).flatten() else { return };
    if let Some(counter) = root.get("next_id").filter(|it| !is_integer(it)) {
        cx.report(
            counter.span,
            format!("`next_id` is a whole number, not {}", &cx.text[counter.span]),
        );
    }
    let kinds: Vec<&Entry> =
        root.entries().iter().filter(|it| TABLES.contains(&it.name())).collect();
    if let [first, second, ..] = kinds[..]
        && reads_yaml(cx)
    {
        let [one, other] = [first.name(), second.name()];
        cx.report(
            second.key.span,
            format!("a list holds one kind of table, not `[[{one}]]` and `[[{other}]]`"),
        );
    }
    let container = Container::at(cx.snapshot, &cx.document.place.root);
    let envelope = container.and_then(|it| cx.snapshot.document(&it.envelope()));
    if envelope.is_some_and(|it| it.facts.root().text_at(&["type"]) == Some("program"))
        && let Some(kind) = kinds.iter().find(|kind| kind.name() != "initiative")
    {
        cx.report(
            kind.key.span,
            format!(
                "a program lists only `[[initiative]]`; move each {} into an initiative",
                kind.name()
            ),
        );
    }
    for kind in kinds {
        let name = kind.name();
        if !kind.value.is_list() || !kind.value.items().iter().all(Node::is_map) {
            let line = lines::line_at(cx.text, kind.key.span.start);
            let is_header = cx.text[line].trim() == format!("[{name}]");
            let report =
                cx.report(kind.key.span, format!("write `[[{name}]]`, once for each {name}"));
            if is_header {
                report.edit(
                    format!("Change to `[[{name}]]`"),
                    Edit::replace(line, format!("[[{name}]]")),
                    true,
                );
            }
        }
        for table in kind.value.one_or_many().iter().filter(|it| it.is_map()) {
            check_table(cx, name, table);
        }
    }
}

fn check_table(cx: &mut Check, name: &str, table: &Node) {
    if table.get(EARLY_AFTER).is_some() && table.get("id").is_none() {
        return;
    }
    let header = header(cx, table);
    match table.get("id") {
        None => _ = cx.report(header, format!("this {name} has no `id`")),
        Some(id) if is_integer(id) || id.string().and_then(id_of).is_some() => {}
        Some(id) => {
            _ = cx.report(id.span, "an `id` is a whole number, or letters and digits in quotes")
        }
    }
    for key in ["covers", "after", "references", "notes"] {
        if let Some(value) = table.get(key).filter(|it| !it.is_list()) {
            let listed = Edit::replace(value.span, format!("[{}]", &cx.text[value.span]));
            let report =
                cx.report(value.span, format!("`{key}` is a list, not {}", value.describe()));
            if value.text().is_some_and(|it| !it.is_empty()) {
                report.edit("Put the value in a list", listed, false);
            }
        }
    }
    let (required, after) =
        (if name == "entry" { "type" } else { "slug" }, table.items_at(&["after"]));
    if table.get(required).and_then(Node::string).is_none_or(str::is_empty) {
        let span = table.get(required).map_or(header, |it| it.span);
        let advice = if name == "entry" { "story, spike or bug" } else { "the name of its folder" };
        cx.report(span, format!("this {name} needs a `{required}`: {advice}"));
    } else if name == "entry" {
        check_word(cx, table, "type", &Words::LEAF_TYPES, "");
    }
    for item in after {
        if name == "entry" {
            check_prerequisite(cx, item);
        } else if item.text_at(&[name]).is_none() {
            let example = format!("{{ {name} = 1, needs = \"...\" }}");
            cx.report(item.span, format!("an {name}'s `after` takes tables, such as `{example}`"));
        }
    }
}

fn check_prerequisite(cx: &mut Check, item: &Node) {
    match &item.value {
        Value::Scalar(ScalarType::String | ScalarType::Integer, _) => {}
        Value::Scalar(ScalarType::Float, id) => {
            // Older scripts take it, as long as it survives being a number.
            let evidence = if id.ends_with('0') || reads_yaml(cx) {
                Evidence::Broken
            } else {
                Evidence::Contradiction
            };
            cx.report(
                item.span,
                format!("TOML reads {id} as a number, so that 2.10 is 2.1; write \"{id}\""),
            )
            .evidence(evidence)
            .replacement(&format!("\"{id}\""), true);
        }
        _ => {
            _ = cx
                .report(item.span, format!("an entry's `after` takes ids, not {}", item.describe()))
        }
    }
}
