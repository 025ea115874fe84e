//! Every reader of BMad's files, in the order in which they may claim one.

use crate::check::{self, RuleGroup};
use crate::method::{self, agent_notes, v4, v6, v7};
use crate::project::{Dialects, Snapshot};
use crate::sprint;

static DIALECTS: Dialects =
    &[&sprint::Tickets, &v7::V7, &v6::V6, &v4::V4, &sprint::Artifacts, &agent_notes::AgentNotes];

static RULES: &[&RuleGroup] = &[
    &v4::RULES,
    &v6::RULES,
    &v7::RULES,
    &method::rules::RULES,
    &sprint::RULES,
    &sprint::TICKET_RULES,
];

/// The disk as every generation reads it.
pub fn snapshot() -> Snapshot {
    check::register(RULES);
    Snapshot::new(DIALECTS)
}
