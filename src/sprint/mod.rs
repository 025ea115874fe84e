//! A project's plans, stories, gates, trackers and tickets, joined into one model.
//!
//! `facts` reads each file, `read` joins the files of each store into the `model`, and `edit`
//! changes them.

pub mod context;
mod describe;
mod dialect;
mod edit;
mod facts;
mod in_force;
pub mod model;
mod questions;
mod read;
mod references;
pub mod report;
mod rules;
pub mod store;
mod story_lines;
pub mod verify;

pub use self::describe::graph::draw as draw_tickets;
pub use self::dialect::{Artifacts, Tickets};
pub use self::edit::renumber::{prepare_rename, rename};
pub use self::edit::{Side, UNTITLED, insert, renumber, set, split, stamp, start, statuses, sync};
pub use self::facts::tickets::TicketFile;
pub use self::facts::{Artifact, details, goal, kind_of};
pub use self::questions::{coverage, definitions, stories_of_file};
pub use self::read::{Catalog, Planned};
pub use self::report::status;
pub use self::rules::{RULES, tickets::RULES as TICKET_RULES};
pub use self::store::place_of;
pub use self::story_lines::{StoryLine, id_after, statuses_in, story_lines};
pub use crate::language::Status;
