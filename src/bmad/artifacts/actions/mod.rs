//! Keeping the tracker, renumbering, and applying the edits of a change proposal.

mod change;
pub(super) mod readable;
pub(super) mod renumber;
pub mod sprint;

pub use self::change::offers;
pub use self::renumber::{prepare_rename, rename};
