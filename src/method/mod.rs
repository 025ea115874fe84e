//! BMad's own files: a folder for each generation, and what they share.

pub mod agent_notes;
mod bmod;
pub mod create_doc;
mod draft;
mod in_force;
pub mod init;
mod removed;
pub mod rules;
pub mod scaffold;
pub mod search_phrases;
pub mod shipped;
pub mod survey;
pub mod upgrade;
pub mod v4;
pub mod v6;
pub mod v7;
