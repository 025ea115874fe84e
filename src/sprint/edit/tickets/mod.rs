//! Changes an initiative or a backlog of BMad v7.

pub mod entries;
pub mod leaf;
pub mod mark;
mod naming;
