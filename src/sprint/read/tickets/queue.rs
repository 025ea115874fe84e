//! What is next: the four lists that open tickets fall into.

use super::{State, Target, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Queue {
    ReadyToRefine,
    ReadyToStart,
    InProgress,
    Blocked,
}

impl Tree {
    pub fn state(&self, target: Target) -> State {
        match target {
            Target::Ticket(at) => self.tickets[at].state(),
            Target::Group(at) => State::of(self.groups[at].status()),
        }
    }

    /// `None` for a ticket that is done or dropped.
    pub fn queue(&self, at: usize) -> Option<Queue> {
        let ticket = &self.tickets[at];
        let state = ticket.state();
        if state.is_closed() {
            return None;
        }
        Some(if ticket.status() == Some("blocked") || !ticket.progress("blocked_at").is_empty() {
            Queue::Blocked
        } else if matches!(state, State::InProgress | State::Review) {
            Queue::InProgress
        } else if !self.waiting_on(at).is_empty() {
            Queue::Blocked
        } else if ticket.needs_refining() {
            Queue::ReadyToRefine
        } else if ticket.unknown().is_empty() {
            Queue::ReadyToStart
        } else {
            Queue::Blocked
        })
    }

    /// The prerequisites and gates that are not met. One that names nothing never is.
    pub fn waiting_on(&self, at: usize) -> Vec<String> {
        let ticket = &self.tickets[at];
        let mut unmet = Vec::new();
        for (record, is_gate) in [(ticket.governing(), false), (self.gate(ticket.group), true)] {
            for (node, target) in record.into_iter().flat_map(|it| self.after(ticket.group, it)) {
                let label = match target {
                    Ok(target) if self.is_met(target, is_gate) => continue,
                    Ok(target) => self.label(target),
                    Err(_) => node.text().unwrap_or_default().to_owned(),
                };
                if !unmet.contains(&label) {
                    unmet.push(label);
                }
            }
        }
        unmet
    }

    /// A ticket in review lets the next one start, but opens no gate.
    pub fn is_met(&self, target: Target, is_gate: bool) -> bool {
        match self.state(target) {
            State::Review => !is_gate && matches!(target, Target::Ticket(_)),
            state => state == State::Done,
        }
    }

    /// Why a blocked ticket is, in a few words.
    pub fn obstacle(&self, at: usize) -> String {
        let (ticket, waiting) = (&self.tickets[at], self.waiting_on(at));
        let written = ticket.progress("status");
        if ticket.status().is_some_and(|status| status != written) {
            format!("its plan has the unknown status `{written}`")
        } else if !ticket.progress("blocked_reason").is_empty() {
            ticket.progress("blocked_reason").to_owned()
        } else if !waiting.is_empty() {
            format!("waits on {}", waiting.join(", "))
        } else if !ticket.unknown().is_empty() {
            format!("open question: {}", ticket.unknown())
        } else {
            "marked as blocked".to_owned()
        }
    }
}
