//! How artifacts point at files and at their sections.

mod anchor;
mod citation;
mod link;
mod missing;
pub mod scan;
pub mod sections;

pub use self::anchor::Anchor;
pub use self::citation::Citation;
pub use self::link::Link;
