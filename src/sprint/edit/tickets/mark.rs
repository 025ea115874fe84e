//! Setting a status: a ticket's in its plan, and an epic's in its envelope.

use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;

use super::naming;
use crate::language::Status;
use crate::method::v7::STORE_FILE;
use crate::project::{Edit, NewFile, Plan, Snapshot, paths};
use crate::sprint::facts::record::Record;
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::model::{Sprint, Target};
use crate::sprint::read::tickets::{self, Container, Tree};
use crate::syntax::{Span, lines, yaml};
use crate::write::Outcome;

const BLOCKERS: [&str; 2] = ["blocked_at", "blocked_reason"];

pub fn set(
    snapshot: &Snapshot,
    top: &Container,
    tree: &Tree,
    target: Target,
    typed: &str,
) -> Result<Outcome> {
    ensure_kept_here(snapshot, &top.project)?;
    // A program's child stands among its stories, and is set as the container that it is.
    let sprint = tickets::sprint(snapshot, tree);
    let target = match target {
        Target::Story(at) if at >= tree.tickets.len() => {
            sprint.stories[at].epic.map_or(target, Target::Epic)
        }
        _ => target,
    };
    let (status, plan) = match target {
        Target::Epic(at) => {
            let (group, status) = (&tree.groups[at], word(typed, &Words::CONTAINER_STATUSES)?);
            let envelope = group.envelope.as_ref();
            let envelope = envelope.with_context(|| {
                format!("`{}` has no envelope to hold a status yet", group.slug)
            })?;
            (status, rewritten(envelope, status)?)
        }
        Target::Story(at) => {
            let status = word(typed, &Words::STATUSES)?;
            match &tree.tickets[at].plan {
                Some(plan) => (status, rewritten(plan, status)?),
                None => (status, created(snapshot, tree, at, status)?),
            }
        }
    };
    let label = tree.label(target);
    let mut message = if plan.is_empty() {
        format!("{label} is `{status}` already")
    } else {
        format!("Set {label} to `{status}`")
    };
    for file in &plan.creates {
        message += &format!(", in the new plan {}", paths::relative(&file.path, &top.project));
    }
    message.extend(remark(tree, &sprint, target, status).map(|it| format!("\n{it}")));
    Ok(Outcome { plan, message, show: None })
}

/// An epic's status is a person's word, so it is only pointed to.
fn remark(tree: &Tree, sprint: &Sprint, target: Target, status: &str) -> Option<String> {
    let group = tree.group_of(target);
    let others = tree.tickets_of(group).filter(|&(at, _)| Target::Story(at) != target);
    let open = others
        .filter(|(_, it)| !it.meaning().is_finished())
        .map(|(at, _)| Target::Story(at))
        .next();
    match (target, status) {
        (Target::Epic(_), "done") => {
            Some(format!("Warning: ticket {} is not finished", tree.label(open?)))
        }
        (Target::Story(at), "in-progress") => sprint.waiting(at).map(|it| format!("Warning: {it}")),
        (Target::Story(_), "done" | "dropped") if open.is_none() && tree.gate(group).is_some() => {
            let epic = &tree.groups[group];
            let advice = format!(
                "No ticket of its epic is open; `callsheet sprint set {} done` closes that",
                epic.slug
            );
            (!tickets::meaning(epic.status()).is_finished()).then_some(advice)
        }
        _ => None,
    }
}

fn ensure_kept_here(snapshot: &Snapshot, project: &Utf8Path) -> Result<()> {
    let settings = snapshot.source(&project.join("_bmad/custom").join(STORE_FILE));
    let settings = settings.map(|it| crate::syntax::toml::parse(&it.text).root).unwrap_or_default();
    match settings.text_at(&["tickets", "store"]) {
        None | Some("" | "repo") => Ok(()),
        Some(store) => bail!(
            "this project keeps its statuses in `{store}`, as {STORE_FILE} says; change it there"
        ),
    }
}

/// BMad's word for a status in any spelling or language.
fn word(typed: &str, words: &Words) -> Result<&'static str> {
    let usual = match Status::meant_by(typed) {
        Some(Status::Draft) => "draft",
        Some(Status::Ready) => "ready-for-dev",
        Some(Status::InProgress) => "in-progress",
        Some(Status::Review) => "in-review",
        Some(Status::Done) => "done",
        Some(Status::Blocked) => "blocked",
        Some(Status::Closed) => "dropped",
        Some(Status::Backlog | Status::Deferred) | None => "",
    };
    let known = |word: &str| words.known.iter().find(|it| it.eq_ignore_ascii_case(word)).copied();
    known(typed)
        .or(known(usual))
        .with_context(|| format!("the status is one of {}, not `{typed}`", words.known.join(", ")))
}

/// Only the status changes, and what said why it was blocked goes with the block.
fn rewritten(record: &Record, status: &str) -> Result<Plan> {
    let (path, text) = (&record.document.path, record.document.text());
    let body = record.document.facts.embedded;
    let body = body.with_context(|| {
        format!("{} has no front matter to hold a status", record.document.file_name())
    })?;
    let mut plan = Plan::default();
    match record.node().entry("status") {
        _ if record.text("status") == status => {}
        Some(entry) if entry.value.text().is_some() && !text[entry.value.span].contains('\n') => {
            plan.edit(path, Edit::replace(entry.value.content(text), status));
        }
        Some(entry) => {
            ensure!(
                entry.value.is_null(),
                "the `status` in {} is not one word; edit it by hand",
                record.document.file_name()
            );
            plan.edit(
                path,
                Edit::replace(
                    lines::line_at(text, entry.key.span.start),
                    format!("status: {status}"),
                ),
            );
        }
        None => plan
            .edit(path, Edit::insert(body.end, format!("status: {status}{}", lines::ending(text)))),
    }
    let blockers = BLOCKERS.iter().filter(|it| status != "blocked" && !record.text(it).is_empty());
    for entry in blockers.filter_map(|it| record.node().entry(it)) {
        let last = entry.value.span.start + text[entry.value.span].trim_end().len();
        let end = lines::with_ending(text, lines::line_at(text, last)).end;
        plan.edit(path, Edit::delete(Span::new(entry.key.span.start, end)));
    }
    Ok(plan)
}

fn created(snapshot: &Snapshot, tree: &Tree, at: usize, status: &str) -> Result<Plan> {
    let ticket = &tree.tickets[at];
    let name = ticket
        .id
        .as_deref()
        .or(ticket.stem())
        .context("this entry has no `id` for a plan to name")?;
    let beside = &ticket.definition().context("there is no such ticket")?.document;
    let stem = naming::stem(tree, at);
    let names = [format!("{stem}-plan.md"), format!("{stem}-{name}-plan.md")]
        .map(|it| beside.folder().join(it));
    let path = names.into_iter().find(|it| snapshot.entry(it).is_none());
    let path = path.with_context(|| {
        format!("{stem}-plan.md is there already, and is not this ticket's plan")
    })?;
    let name = if name.parse::<u64>().is_ok() { name.to_owned() } else { yaml::scalar(name) };
    let mut text = format!(
        "---\ntitle: {}\nticket: {name}\nstatus: {status}\n",
        yaml::scalar(ticket.text("title"))
    );
    if !ticket.text("assignee").is_empty() {
        text += &format!("assignee: {}\n", yaml::scalar(ticket.text("assignee")));
    }
    let text = (text + "---\n").replace('\n', lines::ending(beside.text()));
    Ok(Plan::creating(NewFile::new(path, text)))
}
