//! What is particular to BMad: a folder for each generation, and the documents that teams write.

pub mod agents;
pub mod artifacts;
pub mod common;
pub mod launch;
mod v4;
mod v6;
mod v7;

use crate::project::{Dialects, Snapshot};

static DIALECTS: Dialects =
    &[&v7::V7, &v6::V6, &v4::V4, &artifacts::Artifacts, &common::agent_notes::AgentNotes];

/// The disk as every generation reads it.
pub fn snapshot() -> Snapshot {
    Snapshot::new(DIALECTS)
}
