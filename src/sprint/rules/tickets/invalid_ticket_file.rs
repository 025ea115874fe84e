use super::{EARLY_AFTER, check_word, reads_yaml, tree};
use crate::check::{Check, Evidence, Rule};
use crate::project::Edit;
use crate::sprint::facts::TicketDetails;
use crate::sprint::facts::record::Role;
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::facts::tickets::TicketFile;
use crate::sprint::read::tickets::leaf_slug;
use crate::syntax::data::Node;
use crate::syntax::{Span, encoding, lines};

pub static RULE: Rule = Rule {
    name: "invalid-ticket-file",
    evidence: Evidence::Broken,
    summary: "The front matter of an envelope, a leaf file or a plan stops BMad's script",
    explanation: "One such fault stops `tickets.py` for the whole initiative. `type` and `status` take fixed words, and
`after` is a list. The newer script wants valid YAML. The older one reads line by line, and wants each
list on one line. The project's own script tells which holds, or else the layout does.",
    check,
};

fn check(cx: &mut Check) {
    let is_envelope = cx.document.is(TicketFile::Envelope);
    if cx.document.is(TicketFile::List) {
        return;
    }
    let Some((tree, group)) = tree(cx) else { return };
    // The older script never opens an initiative's own file.
    if is_envelope && group == tree.top() && !reads_yaml(cx) {
        return;
    }
    let (root, start) = (cx.facts.root(), encoding::content_start(cx.text));
    let first_line = Span::new(start, lines::line_at(cx.text, start).end);
    if cx.facts.embedded.is_none() {
        let is_read = is_envelope || leaf_slug(cx.document.file_name()).is_some();
        if is_read && cx.text[first_line].trim_end() == "---" {
            cx.report(first_line, "this front matter is never closed by a line `---`");
        } else if is_envelope {
            cx.report(first_line, "an envelope starts with front matter that gives its `type`");
        }
        return;
    }
    // The earliest trees had no lists, and other words for statuses.
    let has_no_list = tree.top() > 0 && tree.groups.iter().all(|it| it.list.is_none());
    if root.get(EARLY_AFTER).is_some() || has_no_list && !reads_yaml(cx) {
        return;
    }
    if reads_yaml(cx) {
        check_yaml(cx);
    }
    if is_envelope {
        if root.text_at(&["type"]).is_none_or(str::is_empty) {
            cx.report(first_line, "an envelope needs a `type`: epic, initiative or program");
        }
        check_word(cx, root, "type", &Words::CONTAINER_TYPES, "");
        check_word(cx, root, "status", &Words::CONTAINER_STATUSES, "");
    } else if Role::of(root) == Some(Role::Leaf) {
        check_word(cx, root, "status", &Words::STATUSES, "");
        check_word(cx, root, "tracker_status", &Words::STATES, "");
    } else {
        return;
    }
    let lists = if is_envelope && reads_yaml(cx) {
        &["after", "sources", "companions"][..]
    } else {
        &["after"]
    };
    for key in lists {
        if let Some(value) =
            root.get(key).filter(|it| !it.is_list() && !it.is_null() && it.text() != Some(""))
        {
            let listed = Edit::replace(value.span, format!("[{}]", &cx.text[value.span]));
            let report =
                cx.report(value.span, format!("`{key}` is a list, not {}", value.describe()));
            report.edit("Put the value in a list", listed, false);
        }
    }
    // These keys came with the newer parser.
    if !reads_yaml(cx) && root.get("sources").or(root.get("companions")).is_none() {
        check_lists(cx, root);
    }
}

fn check_yaml(cx: &mut Check) {
    let error = cx.facts.details::<TicketDetails>().and_then(|it| it.yaml_error.as_ref());
    let Some(error) = error else { return };
    let quoted = error
        .quotable
        .map(|span| Edit::replace(span, format!("'{}'", cx.text[span].replace('\'', "''"))));
    let report = cx.report(error.span, format!("invalid YAML: {}", error.message));
    if let Some(edit) = quoted {
        report.edit("Put the value in quotes", edit, false);
    }
}

fn check_lists(cx: &mut Check, root: &Node) {
    for entry in root.entries() {
        let (Some(first), Some(last)) = (entry.value.items().first(), entry.value.items().last())
        else {
            continue;
        };
        if !lines::before(cx.text, first.span.start).trim_start().starts_with("- ") {
            continue;
        }
        let items: Vec<&str> = entry.value.items().iter().map(|it| &cx.text[it.span]).collect();
        let is_simple = !items.iter().any(|it| it.contains([',', '\n', '[', ']', '{']));
        let inline = Edit::replace(
            Span::new(entry.key.span.end, last.span.end),
            format!(": [{}]", items.join(", ")),
        );
        let report = cx.report(
            entry.key.span,
            format!("BMad's script wants this list on one line: `{}: [a, b]`", entry.name()),
        );
        if is_simple {
            report.edit("Put the list on one line", inline, false);
        }
    }
}
