//! Every reader of BMad's files, in the order in which they may claim one.

use crate::method::{agent_notes, v4, v6, v7};
use crate::project::{Dialects, Snapshot};
use crate::sprint;

static DIALECTS: Dialects =
    &[&sprint::Tickets, &v7::V7, &v6::V6, &v4::V4, &sprint::Artifacts, &agent_notes::AgentNotes];

/// The disk as every generation reads it.
pub fn snapshot() -> Snapshot {
    Snapshot::new(DIALECTS)
}
