//! How artifacts point at files and at their sections.

mod anchor;
mod citation;
mod folders;
mod link;
pub mod method_path;
mod missing;
pub mod moved;
pub mod scan;
pub mod sections;

pub use self::anchor::{Anchor, excerpt};
pub use self::citation::Citation;
pub use self::folders::{Folders, TRACKER};
pub use self::link::Link;
