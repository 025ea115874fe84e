//! Tickets and epics in words: hovers, hints and the details of completions.

use crate::project::{Candidate, Document, Hint, Snapshot};
use crate::sprint::model::{Epic, Queue, Sprint, Target};
use crate::sprint::read::tickets::{self, Tree};
use crate::syntax::{lines, markdown};

impl Tree {
    pub fn title(&self, target: Target) -> &str {
        match target {
            Target::Story(at) => self.tickets[at].text("title"),
            Target::Epic(at) => self.groups[at].title(),
        }
    }

    /// Its status, and what is next for it.
    pub fn standing(&self, sprint: &Sprint, target: Target) -> String {
        match target {
            Target::Story(at) => {
                let word = &sprint.stories[at].word;
                match sprint.queue(at) {
                    None | Some(Queue::UnderWay) => word.clone(),
                    Some(Queue::ReadyToStart) => format!("{word}, ready to start"),
                    Some(Queue::ReadyToRefine) => format!("{word}, ready to refine"),
                    Some(Queue::Blocked) => format!("{word}, {}", sprint.obstacle(at)),
                }
            }
            Target::Epic(at) if self.groups[at].container.is_none() => "no folder yet".to_owned(),
            Target::Epic(at) => {
                let Epic { word, done, total, .. } = &sprint.epics[at];
                let status = word.as_deref().unwrap_or("open");
                if *total == 0 {
                    status.to_owned()
                } else {
                    format!("{status}, {done} of {total} done")
                }
            }
        }
    }

    pub fn candidate(
        &self,
        snapshot: &Snapshot,
        text: impl Into<String>,
        target: Target,
    ) -> Candidate {
        Candidate::described(
            text,
            format!(
                "{} ({})",
                self.title(target),
                self.standing(&tickets::sprint(snapshot, self), target)
            ),
        )
    }

    pub fn hover(&self, snapshot: &Snapshot, target: Target) -> String {
        let value = |key| match target {
            Target::Story(at) => self.tickets[at].text(key),
            Target::Epic(at) => self.groups[at].listing.as_ref().map_or("", |it| it.text(key)),
        };
        let [label, title, standing] = [
            &*self.label(target),
            self.title(target),
            &self.standing(&tickets::sprint(snapshot, self), target),
        ]
        .map(markdown::inert);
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
    let sprint = tickets::sprint(snapshot, &tree);
    let listings = tree.groups.iter().enumerate().map(|(at, it)| (Target::Epic(at), &it.listing));
    let tickets = tree
        .tickets_of(group)
        .flat_map(|(at, it)| [&it.entry, &it.leaf].map(|it| (Target::Story(at), it)));
    let hints = listings.chain(tickets).filter_map(|(target, record)| {
        let id = record.as_ref().filter(|it| it.is_in(document))?.node().get("id")?;
        let standing = tree.standing(&sprint, target);
        let label = standing[lines::line_at(&standing, 0)].chars().take(MAX_CHARS).collect();
        Some(Hint { offset: id.span.end, label })
    });
    hints.collect()
}
