//! Joins the facts of a sprint's files.

pub mod catalog;
pub mod claims;
pub mod classify;
pub mod defined;
pub mod planned;
pub mod prerequisites;
pub mod product;
pub mod story_file;
pub mod tickets;
pub mod traces;
pub mod tracked;
pub mod tracker_file;

pub use self::catalog::Catalog;
pub use self::planned::Planned;
pub use self::product::Product;
pub use self::story_file::StoryFile;
pub use self::tracked::Tracked;
