//! One ticket: an entry, its leaf file and its plan, of which any may be absent.

use crate::language::Status;
use crate::sprint::facts::TicketDetails;
use crate::sprint::facts::record::Record;
use crate::sprint::facts::ticket_words::Words;

#[derive(Debug)]
pub struct Ticket {
    /// Its place in the tree's groups.
    pub group: usize,
    pub id: Option<String>,
    pub entry: Option<Record>,
    pub leaf: Option<Record>,
    pub plan: Option<Record>,
}

/// What a status of a plan, an envelope or an outside tracker means. Any other has not begun.
pub fn meaning(word: &str) -> Status {
    match word {
        "draft" => Status::Draft,
        "ready-for-dev" => Status::Ready,
        "in-progress" => Status::InProgress,
        "in-review" | "built" | "review" => Status::Review,
        "done" => Status::Done,
        "blocked" => Status::Blocked,
        "dropped" => Status::Closed,
        _ => Status::Backlog,
    }
}

/// The column that an outside tracker, and BMad's count, put a status in.
pub fn column(word: &str) -> &'static str {
    match meaning(word) {
        _ if word == "planned" => "planned",
        Status::InProgress | Status::Blocked => "in-progress",
        Status::Review => "review",
        Status::Done => "done",
        Status::Closed => "dropped",
        _ => "backlog",
    }
}

impl Ticket {
    /// Where it is defined.
    pub fn definition(&self) -> Option<&Record> {
        self.entry.as_ref().or(self.leaf.as_ref())
    }

    /// What decides its `after` and `hitl`: a leaf file does even where it lacks them.
    pub fn governing(&self) -> Option<&Record> {
        self.leaf.as_ref().or(self.entry.as_ref())
    }

    /// The leaf file's value for `key`, or failing that the entry's.
    pub fn text(&self, key: &str) -> &str {
        let values = [&self.leaf, &self.entry].into_iter().flatten().map(|it| it.text(key));
        values.into_iter().find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The name of its leaf file, without `.md`.
    pub fn stem(&self) -> Option<&str> {
        self.leaf.as_ref()?.document.path.file_stem()
    }

    /// The plan's value for `key`; the leaf file's only if there is no plan.
    pub fn progress(&self, key: &str) -> &str {
        self.plan.as_ref().or(self.leaf.as_ref()).map_or("", |it| it.text(key))
    }

    /// `None` until one is set. A plan with an unknown status blocks its ticket.
    pub fn status(&self) -> Option<&'static str> {
        let written = self.progress("status");
        let known = Words::STATUSES.known.iter().find(|&&it| it == written).copied();
        known.or((self.plan.is_some() && !written.is_empty()).then_some("blocked"))
    }

    /// The column that an outside tracker gave it.
    pub fn tracked_column(&self) -> Option<&'static str> {
        let mirrored = self.leaf.as_ref()?.text("tracker_status");
        Words::STATES.known.iter().copied().find(|&known| known == mirrored)
    }

    /// The one word that tells most: its status, unless an outside tracker puts it in another column.
    pub fn word(&self) -> &'static str {
        if self.leaf.is_none() && self.plan.is_none() {
            return "planned";
        }
        let own = self.status().unwrap_or(column(self.progress("status")));
        self.tracked_column().filter(|&tracked| tracked != column(own)).unwrap_or(own)
    }

    pub fn meaning(&self) -> Status {
        meaning(self.word())
    }

    pub fn needs_refining(&self) -> bool {
        let is_wanted =
            self.text("type") == "bug" || self.entry.as_ref().is_none_or(|it| it.flag("refine"));
        is_wanted && !self.leaf.as_ref().is_some_and(|it| it.flag("refined"))
    }

    /// The open question that keeps it from starting.
    pub fn unknown(&self) -> &str {
        match &self.leaf {
            Some(leaf) => {
                leaf.document.facts.details::<TicketDetails>().map_or("", |it| &it.unknown)
            }
            None => self.text("unknown"),
        }
    }
}
