//! A project's plans, stories, gates, trackers and tickets, joined into one model.

pub mod actions;
pub mod context;
pub mod coverage;
mod describe;
mod dialect;
mod edit;
mod facts;
mod history;
mod likeness;
mod read;
mod references;
mod rules;
pub mod tracker;

pub use self::dialect::{Artifacts, Tickets};
pub use self::facts::{Artifact, details, kind_of};
pub use self::read::Catalog;
pub use crate::language::Status;
