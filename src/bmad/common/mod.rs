//! What generations share, and the seams by which each does a common job in its own way.

pub mod agent_notes;
pub mod bundler;
pub mod configuration;
pub mod create_doc;
pub mod examples;
pub mod init;
pub mod language;
pub mod method_path;
pub mod scaffold;
pub mod seams;
pub mod shipped;
pub mod starter;
pub mod template;
pub mod upgrade;
