//! A sprint change proposal, from our template or written freely.

mod changes;
mod gates;

pub use self::changes::Change;
pub use self::gates::Unmet;
use crate::project::Facts;

#[derive(Debug, Default)]
pub struct Proposal {
    pub changes: Vec<Change>,
    /// The HALT gates that its own text does not meet.
    pub unmet: Vec<Unmet>,
    pub is_approved: bool,
}

pub(super) fn read(text: &str, facts: &Facts) -> Proposal {
    let unmet = gates::unmet(text, facts);
    let is_approved = unmet.iter().all(|gate| gate.message != gates::UNAPPROVED);
    Proposal { changes: changes::read(text, facts), unmet, is_approved }
}

/// Whether `value` says something, rather than holding a place.
fn is_filled(value: &str) -> bool {
    let value = value.trim_matches(|c: char| c.is_whitespace() || "*_`".contains(c));
    let is_slot = value
        .strip_prefix("{{")
        .is_some_and(|it| it.find("}}").is_some_and(|at| at + 2 == it.len()));
    let is_postponed =
        ["tbd", "todo", "...", "…", "?"].iter().any(|it| value.eq_ignore_ascii_case(it));
    !value.is_empty() && !is_slot && !is_postponed
}
