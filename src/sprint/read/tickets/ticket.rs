//! One ticket: an entry, its leaf file and its plan, of which any may be absent.

use crate::sprint::facts::record::Record;
use crate::sprint::facts::ticket_words::Words;
use crate::sprint::facts::tickets::TicketDetails;

#[derive(Debug)]
pub struct Ticket {
    /// Its place in the tree's groups.
    pub group: usize,
    pub id: Option<String>,
    pub entry: Option<Record>,
    pub leaf: Option<Record>,
    pub plan: Option<Record>,
}

/// The column of a board that a status falls in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Planned,
    Backlog,
    InProgress,
    Review,
    Done,
    Dropped,
}

impl State {
    pub fn of(status: &str) -> Self {
        match status {
            "in-progress" | "blocked" => Self::InProgress,
            "in-review" | "built" | "review" => Self::Review,
            "done" => Self::Done,
            "dropped" => Self::Dropped,
            _ => Self::Backlog,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Planned => "planned",
            Self::Backlog => "backlog",
            Self::InProgress => "in-progress",
            Self::Review => "review",
            Self::Done => "done",
            Self::Dropped => "dropped",
        }
    }

    pub fn is_unbegun(self) -> bool {
        matches!(self, Self::Planned | Self::Backlog)
    }

    pub fn is_closed(self) -> bool {
        matches!(self, Self::Done | Self::Dropped)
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

    /// The state that an outside tracker gave it.
    pub fn tracked_state(&self) -> Option<State> {
        let mirrored = self.leaf.as_ref()?.text("tracker_status");
        Words::STATES.known.contains(&mirrored).then(|| State::of(mirrored))
    }

    pub fn state(&self) -> State {
        if self.leaf.is_none() && self.plan.is_none() {
            return State::Planned;
        }
        self.tracked_state().unwrap_or(State::of(self.status().unwrap_or(self.progress("status"))))
    }

    /// The one word that tells most: its status where that decides the state, else the state.
    pub fn word(&self) -> &'static str {
        let state = self.state();
        self.status().filter(|it| State::of(it) == state).unwrap_or(state.name())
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
