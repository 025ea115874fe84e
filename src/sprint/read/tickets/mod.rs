//! Trees of `tickets.toml`, with the envelopes, leaf files and plans around them.

mod container;
pub mod coverage;
mod group;
pub mod leftovers;
mod prerequisite;
mod script;
mod sprint;
mod ticket;
mod tree;

pub use self::container::{Container, LIST_FILE, leaf_slug, lone_repository, output_folder};
pub use self::prerequisite::{Item, Miss};
pub use self::script::Script;
pub use self::sprint::{sprint, unread};
pub use self::ticket::{Ticket, column, meaning};
pub use self::tree::Tree;
