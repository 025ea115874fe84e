//! What a user can ask for, through any front end.

pub mod actions;
pub mod dependencies;
