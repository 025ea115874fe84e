//! Callsheet inside a coding agent's loop: its configuration, its hooks and a story's context.

pub mod clients;
pub mod hook;
pub mod setup;
