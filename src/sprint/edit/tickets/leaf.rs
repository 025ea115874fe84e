//! Starting a ticket: its entry becomes a leaf file, with the fields that BMad's `pull` gives one.

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::naming;
use crate::project::{NewFile, Plan, Snapshot, paths};
use crate::sprint::facts::record::{Record, is_integer};
use crate::sprint::model::Target;
use crate::sprint::read::release;
use crate::sprint::read::tickets::{Container, Tree};
use crate::syntax::data::Node;
use crate::syntax::markdown::inert;
use crate::syntax::{lines, yaml};
use crate::write::Outcome;

pub fn start(snapshot: &Snapshot, tree: &Tree, at: usize) -> Result<Outcome> {
    let (ticket, label) = (&tree.tickets[at], tree.label(Target::Story(at)));
    let container =
        tree.groups[ticket.group].container.as_deref().context("the tickets are gone")?;
    let shown = |path| paths::relative(path, &container.project);
    if let Some(leaf) = &ticket.leaf {
        bail!("ticket {label} has a file already: {}", shown(&leaf.document.path));
    }
    let entry = ticket.entry.as_ref().filter(|it| it.id().is_some());
    let entry = entry.context("this entry has no `id` for a file to name")?;
    let path = container.children.join(naming::stem(tree, at) + ".md");
    ensure!(
        snapshot.entry(&path).is_none(),
        "{} is there already, and is not this ticket's",
        shown(&path)
    );
    let parent = tree.groups[ticket.group].envelope.as_ref().map(|it| shown(&it.document.path));
    let text = format!("---\n{}---\n\n{}", front_matter(entry, container), body(entry, parent));
    let file = NewFile::new(path.clone(), text.replace('\n', lines::ending(entry.document.text())));
    let skill = if !ticket.needs_refining() {
        "bmad-build"
    } else if release::has_skill(snapshot, &container.project, "bmad-ticket") {
        "bmad-ticket"
    } else {
        "bmad-agent-po"
    };
    let (name, aim) = (shown(&path), if ticket.needs_refining() { " to refine it" } else { "" });
    let message =
        format!("Wrote {name} for ticket {label}\nNext: have your agent run `{skill} {name}`{aim}");

    Ok(Outcome { plan: Plan::creating(file), message, show: Some(path) })
}

/// It has no status, which is the plan's to keep. Lists are on one line, for the flat layout's parser.
fn front_matter(entry: &Record, container: &Container) -> String {
    let value = |node: &Node| match node.text().unwrap_or_default() {
        number if is_integer(node) => number.to_owned(),
        text => json!(text).to_string(),
    };
    let list =
        |key| format!("[{}]", entry.items(key).iter().map(value).collect::<Vec<_>>().join(", "));
    let kept = |key| entry.node().get(key).map(value);
    let fields = [
        ("id", kept("id")),
        ("type", Some(yaml::scalar(entry.text("type")))),
        ("title", kept("title")),
        ("parent", Some(yaml::scalar(container.name()))),
        ("covers", (!entry.items("covers").is_empty()).then(|| list("covers"))),
        ("after", Some(list("after"))),
        ("refined", entry.flag("refine").then(|| "false".to_owned())),
        ("hitl", Some(entry.flag("hitl").to_string())),
        ("risk", kept("risk")),
        ("estimate", kept("estimate")),
    ];
    fields.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}\n", value?))).collect()
}

fn body(entry: &Record, parent: Option<String>) -> String {
    let labelled = |label: &str, key| match entry.text(key).trim() {
        "" => None,
        text => Some(format!("{label}: {text}")),
    };
    let list = |first: Option<String>, key| {
        let rest = entry.items(key).iter().filter_map(|it| it.text().map(str::to_owned));
        let items =
            first.into_iter().chain(rest).map(|it| format!("- {}\n", it.replace('\n', " ")));
        items.collect::<String>()
    };
    let sections = [
        ("Description", entry.text("description").to_owned()),
        ("Acceptance Criteria", labelled("Verify", "verify").unwrap_or_default()),
        ("References", list(parent.map(|it| format!("parent — {it}")), "references")),
        ("Notes", list(labelled("Unknown", "unknown"), "notes")),
    ];
    let mut text = format!("# {}\n", inert(&entry.text("title").replace('\n', " ")));
    // As in BMad's template, only the notes are cut when they are empty.
    for (heading, content) in sections.iter().filter(|it| it.0 != "Notes" || !it.1.is_empty()) {
        text += format!("\n## {heading}\n\n{}", content.trim()).trim_end();
        text.push('\n');
    }
    text.replace("\r\n", "\n")
}
