//! Trees of `tickets.toml`, with the envelopes, leaf files and plans around them.

mod container;
mod cycles;
pub mod describe;
pub mod facts;
mod front_matter;
pub mod graph;
mod group;
pub mod keys;
mod prerequisite;
mod queue;
mod record;
mod script;
mod ticket;
mod tree;

pub use self::container::{Container, LIST_FILE, leaf_slug};
pub use self::cycles::Waits;
use self::group::Group;
pub use self::prerequisite::{Item, Miss, Target};
pub use self::queue::Queue;
pub use self::record::{Record, Role, id_of, is_integer};
pub use self::script::{Script, Words};
pub use self::ticket::{State, Ticket};
pub use self::tree::Tree;
