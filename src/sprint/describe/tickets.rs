//! Tickets and epics in words: hovers, hints and the details of completions.

use crate::project::{Candidate, Document, Hint, Snapshot};
use crate::sprint::read::tickets::{Queue, State, Target, Tree};
use crate::syntax::{lines, markdown};

impl Tree {
    pub fn title(&self, target: Target) -> &str {
        match target {
            Target::Ticket(at) => self.tickets[at].text("title"),
            Target::Group(at) => self.groups[at].title(),
        }
    }

    /// How many of a group's tickets are done, and how many are not dropped.
    pub fn progress(&self, group: usize) -> (usize, usize) {
        let states = || self.tickets_of(group).map(|(_, it)| it.state());
        (
            states().filter(|&it| it == State::Done).count(),
            states().filter(|&it| it != State::Dropped).count(),
        )
    }

    /// Its status, and what is next for it.
    pub fn standing(&self, target: Target) -> String {
        match target {
            Target::Ticket(at) => {
                let word = self.tickets[at].word();
                match self.queue(at) {
                    None | Some(Queue::InProgress) => word.to_owned(),
                    Some(Queue::ReadyToStart) => format!("{word}, ready to start"),
                    Some(Queue::ReadyToRefine) => format!("{word}, ready to refine"),
                    Some(Queue::Blocked) => format!("{word}, {}", self.obstacle(at)),
                }
            }
            Target::Group(at) if self.groups[at].container.is_none() => "no folder yet".to_owned(),
            Target::Group(at) => {
                let status = Some(self.groups[at].status()).filter(|it| !it.is_empty());
                let status = status.unwrap_or("open");
                match self.progress(at) {
                    (_, 0) => status.to_owned(),
                    (done, total) => format!("{status}, {done} of {total} done"),
                }
            }
        }
    }

    pub fn candidate(&self, text: impl Into<String>, target: Target) -> Candidate {
        Candidate::described(text, format!("{} ({})", self.title(target), self.standing(target)))
    }

    pub fn hover(&self, target: Target) -> String {
        let value = |key| match target {
            Target::Ticket(at) => self.tickets[at].text(key),
            Target::Group(at) => self.groups[at].listing.as_ref().map_or("", |it| it.text(key)),
        };
        let [label, title, standing] =
            [&*self.label(target), self.title(target), &self.standing(target)].map(markdown::inert);
        let mut text = format!("**{label}** {title}\n\n{standing}");
        for (lead, key) in [("", "description"), ("Verify: ", "verify")] {
            if !value(key).is_empty() {
                text += &format!("\n\n{lead}{}", markdown::inert(value(key)));
            }
        }
        text
    }
}

/// The standing of each entry, epic or leaf file, after its id.
pub fn hints(snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
    const MAX_CHARS: usize = 60;
    let Some((tree, group)) = Tree::around(snapshot, document) else { return Vec::new() };
    if tree.groups[group].unread.is_some() {
        return Vec::new();
    }
    let listings = tree.groups.iter().enumerate().map(|(at, it)| (Target::Group(at), &it.listing));
    let tickets = tree
        .tickets_of(group)
        .flat_map(|(at, it)| [&it.entry, &it.leaf].map(|it| (Target::Ticket(at), it)));
    let hints = listings.chain(tickets).filter_map(|(target, record)| {
        let id = record.as_ref().filter(|it| it.is_in(document))?.node().get("id")?;
        let standing = tree.standing(target);
        let label = standing[lines::line_at(&standing, 0)].chars().take(MAX_CHARS).collect();
        Some(Hint { offset: id.span.end, label })
    });
    hints.collect()
}
