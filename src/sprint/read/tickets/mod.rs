//! Trees of `tickets.toml`, with the envelopes, leaf files and plans around them.

mod container;
mod cycles;
mod group;
pub mod leftovers;
mod prerequisite;
mod queue;
mod script;
mod ticket;
mod tree;

pub use self::container::{Container, LIST_FILE, leaf_slug, output_folder};
pub use self::cycles::Waits;
pub use self::prerequisite::{Item, Miss, Target};
pub use self::queue::Queue;
pub use self::script::Script;
pub use self::ticket::{State, Ticket};
pub use self::tree::Tree;
