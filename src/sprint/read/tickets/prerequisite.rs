//! What an item of `after` names.

use anyhow::Result;

use super::Tree;
use crate::sprint::facts::record::{Record, id_of, is_integer, is_number};
use crate::sprint::model::Target;
use crate::syntax::data::Node;

#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub text: &'a str,
    /// `3` is a sibling, and `"3"` never is.
    pub is_integer: bool,
    /// Whether it stands in an envelope, which has no siblings.
    pub is_gate: bool,
}

#[derive(Debug)]
pub enum Miss {
    /// A file that could define it does not parse.
    Unreadable,
    /// Why nothing answers to it.
    Absent(String),
}

impl<'a> Item<'a> {
    pub fn of(node: &'a Node, is_gate: bool) -> Option<Self> {
        Some(Self { text: node.text()?, is_integer: is_integer(node), is_gate })
    }
}

impl Tree {
    pub fn prerequisite(&self, group: usize, item: Item) -> Result<Target, Miss> {
        let Item { text, is_integer, is_gate } = item;
        let absent = |within: usize, why: String| {
            if self.groups[within].unread.is_some() { Miss::Unreadable } else { Miss::Absent(why) }
        };
        let no_entry = |within: usize, id: &str| {
            absent(within, format!("`{}` has no ticket with the id {id}", self.groups[within].slug))
        };
        if is_integer && !is_gate {
            return self
                .ticket_with_id(group, text)
                .map(Target::Story)
                .ok_or_else(|| no_entry(group, text));
        }
        if !is_gate && !is_number(text) {
            let stem = text.strip_suffix(".md").unwrap_or(text);
            if let Some(sibling) = self.planned_by(group, stem) {
                return Ok(Target::Story(sibling));
            }
        }
        let dotted = text.split_once('.').filter(|(epic, id)| id_of(epic).and(id_of(id)).is_some());
        if let Some((epic, id)) = dotted
            && let Some(epic) = self.listed(epic)
        {
            return self
                .ticket_with_id(epic, id)
                .map(Target::Story)
                .ok_or_else(|| no_entry(epic, id));
        }
        if text.starts_with("epic-") {
            return match self.groups[..self.top()].iter().position(|it| it.slug == text) {
                Some(epic) if self.groups[epic].container.is_some() => Ok(Target::Epic(epic)),
                Some(_) => Err(Miss::Absent(format!("`{text}` is listed, but has no folder yet"))),
                None => Err(Miss::Absent(format!("this initiative has no `{text}`"))),
            };
        }
        if let Some(tracked) = self.tracked().find(|(_, it)| it.text("tracker_id") == text) {
            return Ok(tracked.0);
        }
        Err(match dotted {
            Some((epic, "md")) => absent(group, format!("there is no leaf file `{epic}.md` here")),
            Some((epic, _)) => {
                absent(self.top(), format!("this initiative lists no epic with the id {epic}"))
            }
            None if is_number(text) && is_gate => {
                Miss::Absent("an epic's `after` names an epic by its slug, not its id".to_owned())
            }
            None if is_number(text) => Miss::Absent(format!(
                "a number in quotes is never a sibling's id, and no ticket has the `tracker_id` {text}"
            )),
            None => absent(group, format!("no id, leaf file or `tracker_id` here is `{text}`")),
        })
    }

    /// The epics and the tickets that an outside tracker knows, with the record that says so.
    pub fn tracked(&self) -> impl Iterator<Item = (Target, &Record)> {
        let epics = self.groups[..self.top()].iter().enumerate();
        let epics = epics.filter_map(|(at, it)| Some((Target::Epic(at), it.envelope.as_ref()?)));
        let tickets = self.tickets.iter().enumerate();
        let tickets = tickets.filter_map(|(at, it)| Some((Target::Story(at), it.leaf.as_ref()?)));
        epics.chain(tickets).filter(|(_, it)| !it.text("tracker_id").is_empty())
    }

    /// Each item of a record's `after`, with what it names.
    pub fn after<'a>(
        &'a self,
        group: usize,
        record: &'a Record,
    ) -> impl Iterator<Item = (&'a Node, Result<Target, Miss>)> {
        let is_gate =
            self.groups[group].envelope.as_ref().is_some_and(|it| it.is_in(&record.document));
        let items = record.items("after").iter();
        items.filter_map(move |node| {
            Some((node, self.prerequisite(group, Item::of(node, is_gate)?)))
        })
    }

    /// The envelope whose `after` holds back all of a group's tickets. Only an epic's does.
    pub fn gate(&self, group: usize) -> Option<&Record> {
        if group == self.top() || self.is_parent {
            None
        } else {
            self.groups[group].envelope.as_ref()
        }
    }

    /// What a listed child declares that it comes after: each value, and the child it names.
    pub fn declared(&self, group: usize) -> impl Iterator<Item = (&Node, Option<usize>)> {
        let key = if self.is_parent { "initiative" } else { "epic" };
        let items = self.groups[group].listing.iter().flat_map(|it| it.items("after"));
        items.filter_map(move |item| Some((item.get(key)?, self.listed(item.text_at(&[key])?))))
    }

    pub fn group_of(&self, target: Target) -> usize {
        match target {
            Target::Story(at) => self.tickets[at].group,
            Target::Epic(at) => at,
        }
    }

    /// Where a target is defined.
    pub fn record(&self, target: Target) -> Option<&Record> {
        match target {
            Target::Story(at) => self.tickets[at].definition(),
            Target::Epic(at) => {
                self.groups[at].envelope.as_ref().or(self.groups[at].listing.as_ref())
            }
        }
    }

    /// How people name it: `2.3`, an id, a leaf file, a slug.
    pub fn label(&self, target: Target) -> String {
        let ticket = match target {
            Target::Story(at) => &self.tickets[at],
            Target::Epic(at) => return self.groups[at].slug.clone(),
        };
        match &ticket.id {
            Some(id) => self.label_in(ticket.group, id),
            None => ticket.stem().unwrap_or("?").to_owned(),
        }
    }

    pub fn label_in(&self, group: usize, id: &str) -> String {
        match self.groups[group].id() {
            Some(epic) => format!("{epic}.{id}"),
            None if group == self.top() => id.to_owned(),
            None => format!("{}/{id}", self.groups[group].slug),
        }
    }
}
