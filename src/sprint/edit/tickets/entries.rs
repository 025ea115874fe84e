//! Inserting and splitting tickets. Ids are permanent, so each new entry takes a new one.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::language::Status;
use crate::project::{Edit, NewFile, Plan};
use crate::sprint::edit::no_ticket;
use crate::sprint::facts::record::{Record, is_integer};
use crate::sprint::model::{Sprint, Target};
use crate::sprint::read::tickets::{Container, LIST_FILE, Tree};
use crate::syntax::markdown::inert;
use crate::syntax::{Span, lines};
use crate::write::Outcome;

/// A container that is to get new entries.
struct Addition<'a> {
    tree: &'a Tree,
    group: usize,
    container: &'a Arc<Container>,
    first_id: u64,
}

/// Before the ticket `typed`. An epic, or an id that it does not have, stands for its end.
pub fn insert(tree: &Tree, sprint: &Sprint, typed: &str, title: &str) -> Result<Outcome> {
    let target = sprint.find(typed).or_else(|error| {
        let is_top = typed.parse::<u64>().is_ok() && tree.top() == 0;
        let epic = typed.split_once('.').and_then(|(epic, _)| sprint.find_epic(epic));
        epic.or(is_top.then_some(0)).map(Target::Epic).ok_or(error)
    })?;
    ensure!(!tree.is_parent, "a program holds no tickets of its own; name an initiative's tracker");
    if let Target::Story(at) = target
        && at >= tree.tickets.len()
    {
        return Err(no_ticket(&sprint.stories[at]));
    }
    let new = Addition::to(tree, tree.group_of(target))?;
    let earlier = tree.tickets_of(new.group).take_while(|&(at, _)| Target::Story(at) != target);
    let previous = earlier.filter_map(|(_, it)| it.entry.as_ref()).last();
    let table = vec![("type", json!("story").to_string()), ("title", json!(title).to_string())];
    let place = if matches!(target, Target::Story(_)) { "before" } else { "at the end of" };
    Ok(Outcome {
        plan: new.plan(previous, &[table])?,
        message: format!("Added ticket {} {place} {}", new.label(0), tree.label(target)),
        show: Some(new.container.list()),
    })
}

/// Each part waits for the one before it, and what waited for the whole waits for the last.
pub fn split(tree: &Tree, sprint: &Sprint, at: usize, titles: &[String]) -> Result<Outcome> {
    let (ticket, label) = (&tree.tickets[at], tree.label(Target::Story(at)));
    let entry = ticket.entry.as_ref();
    let entry =
        entry.with_context(|| format!("ticket {label} has no entry in {LIST_FILE} to split"))?;
    let written =
        |key| Some(entry.document.text()[entry.node().get(key)?.span].replace("\r\n", "\n"));
    let (new, (own, parts)) =
        (Addition::to(tree, ticket.group)?, titles.split_at(usize::from(titles.len() > 1)));
    let tables = (new.first_id..).zip(parts).map(|(id, title)| {
        let previous = if id == new.first_id { written("id") } else { Some((id - 1).to_string()) };
        let fields = [
            ("type", written("type")),
            ("title", Some(json!(title).to_string())),
            ("covers", written("covers")),
            ("after", previous.map(|it| format!("[{}]", sibling(&it)))),
        ];
        fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    });
    let mut plan = new.plan(Some(entry), &tables.collect::<Vec<_>>())?;
    if let [title] = own {
        [&ticket.entry, &ticket.leaf]
            .into_iter()
            .flatten()
            .for_each(|it| retitle(&mut plan, it, title));
    }
    let labels: Vec<_> = (0..parts.len()).map(|it| new.label(it)).collect();
    let mut message = format!("Split ticket {label} into {label} and {}", labels.join(", "));
    let waiters = new.redirect(sprint, &mut plan, at, parts.len() - 1);
    if !waiters.is_empty() {
        message += &format!("\nNow after {}: {}", new.label(parts.len() - 1), waiters.join(", "));
    }
    Ok(Outcome { plan, message, show: Some(new.container.list()) })
}

/// A number in quotes is an id, but names no sibling in an `after`.
fn sibling(id: &str) -> String {
    id.trim_matches(['"', '\'']).parse::<u64>().map_or(id.to_owned(), |it| it.to_string())
}

fn retitle(plan: &mut Plan, record: &Record, title: &str) {
    let (document, old) = (&record.document, record.text("title"));
    if let Some(node) = record.node().get("title").filter(|it| it.text().is_some()) {
        let span = Span::of(document.text(), document.text()[node.span].trim_end());
        plan.edit(&document.path, Edit::replace(span, json!(title).to_string()));
    }
    if let Some(heading) = document.headings().first().filter(|it| it.title == old) {
        plan.edit(&document.path, Edit::replace(heading.content, inert(title)));
    }
}

impl<'a> Addition<'a> {
    fn to(tree: &'a Tree, group: usize) -> Result<Self> {
        let (own, slug) = (&tree.groups[group], &tree.groups[group].slug);
        let root = own.list.as_ref().map(|it| it.facts.root());
        let has_children = root.is_some_and(|it| it.get("epic").or(it.get("initiative")).is_some());
        ensure!(
            !has_children && !tree.is_parent,
            "`{slug}` holds no tickets of its own; name an epic or a ticket"
        );
        let container =
            own.container.as_ref().with_context(|| format!("`{slug}` has no folder yet"))?;
        // A plan whose entry is gone still holds that id.
        let ids = tree.tickets_of(group).filter_map(|(_, it)| it.id.as_deref());
        let ids = ids.chain(own.pages.iter().map(|it| it.text("ticket")));
        let numbers =
            ids.filter_map(|it| it.split(char::is_alphabetic).next()?.parse::<u32>().ok());
        let counter = root.and_then(|it| it.text_at(&["next_id"])?.parse::<u32>().ok());
        let first_id =
            numbers.map(|it| u64::from(it) + 1).chain(counter.map(u64::from)).max().unwrap_or(1);
        Ok(Self { tree, group, container, first_id })
    }

    /// How people will name the new entry at `index`.
    fn label(&self, index: usize) -> String {
        self.tree.label_in(self.group, &(self.first_id + index as u64).to_string())
    }

    /// Writes `tables`, whose values are TOML, after `previous` or else before all entries.
    fn plan(&self, previous: Option<&Record>, tables: &[Vec<(&str, String)>]) -> Result<Plan> {
        let tables: Vec<_> = (self.first_id..)
            .zip(tables)
            .map(|(id, fields)| {
                let lines = fields.iter().map(|(key, value)| format!("\n{key} = {value}"));
                format!("[[entry]]\nid = {id}{}", lines.collect::<String>())
            })
            .collect();
        let (path, joined) = (self.container.list(), tables.join("\n\n"));
        let Some(list) = &self.tree.groups[self.group].list else {
            return Ok(Plan::creating(NewFile::new(path, joined + "\n")));
        };
        let (text, root) = (list.text(), list.facts.root());
        let is_inline = root
            .entry("entry")
            .is_some_and(|it| lines::before(text, it.key.span.start).trim().is_empty());
        ensure!(
            !is_inline,
            "cannot add to {LIST_FILE}: it needs an `[[entry]]` table for each ticket"
        );
        let (offset, added) = match (previous, root.items_at(&["entry"]).first()) {
            (Some(previous), _) => (previous.extent().end, format!("\n\n{joined}")),
            (None, Some(first)) => (above_comments(text, first.span.start), joined + "\n\n"),
            (None, None) => (text.len(), format!("\n{joined}\n")),
        };
        let mut plan =
            Plan::editing(&path, Edit::insert(offset, added.replace('\n', lines::ending(text))));
        if let Some(counter) = root.get("next_id").filter(|it| is_integer(it)) {
            plan.edit(
                &path,
                Edit::replace(counter.span, (self.first_id + tables.len() as u64).to_string()),
            );
        }
        Ok(plan)
    }

    /// Has what waits for the ticket `old`, and has not begun, wait for the new entry at `index`.
    fn redirect(&self, sprint: &Sprint, plan: &mut Plan, old: usize, index: usize) -> Vec<String> {
        let tree = self.tree;
        let tickets = tree.tickets.iter().enumerate().flat_map(|(at, it)| {
            [&it.entry, &it.leaf]
                .into_iter()
                .flatten()
                .map(move |record| (Target::Story(at), record))
        });
        let gates = (0..tree.top()).filter_map(|at| Some((Target::Epic(at), tree.gate(at)?)));
        let mut waiters = Vec::new();
        for (waiter, record) in tickets
            .chain(gates)
            .filter(|(it, _)| sprint.status(*it).is_some_and(Status::is_unbegun))
        {
            let group = tree.group_of(waiter);
            let name = match waiter {
                Target::Story(_) if group == self.group => {
                    (self.first_id + index as u64).to_string()
                }
                _ if tree.groups[self.group].id().is_some() => json!(self.label(index)).to_string(),
                _ => continue,
            };
            for (node, named) in tree.after(group, record) {
                if named.is_ok_and(|it| it == Target::Story(old)) {
                    plan.edit(&record.document.path, Edit::replace(node.span, &name));
                    waiters.push(tree.label(waiter));
                }
            }
        }
        waiters.dedup();
        waiters
    }
}

/// The comments right above a table are about it, unless they open the file.
fn above_comments(text: &str, table: usize) -> usize {
    let start = lines::line_at(text, table).start;
    let above: Vec<_> = lines::spans(&text[..start]).filter(|it| it.start < start).collect();
    let comments = above.iter().rev().take_while(|it| text[**it].trim_start().starts_with('#'));
    comments.last().map(|it| it.start).filter(|&it| it > 0).unwrap_or(start)
}
