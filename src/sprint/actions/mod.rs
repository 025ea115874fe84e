//! The story cycle, keeping the tracker, renumbering, and applying the edits of a change proposal.

mod change;
mod file_name;
pub(super) mod insert;
mod layout;
mod pick;
mod questions;
pub(super) mod readable;
pub(super) mod renumber;
pub mod sprint;
mod stands;
pub(super) mod start;
pub(super) mod status;

pub use self::change::offers;
pub use self::renumber::{prepare_rename, rename};
