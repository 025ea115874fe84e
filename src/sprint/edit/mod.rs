//! The commands that change a sprint.

pub mod tickets;
