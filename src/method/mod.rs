//! BMad's own files: a folder for each generation, and what they share.

pub mod agent_notes;
pub mod bundler;
pub mod configuration;
pub mod init;
pub mod scaffold;
pub mod seams;
pub mod search_phrases;
pub mod shipped;
pub mod upgrade;
pub mod v4;
pub mod v6;
pub mod v7;
