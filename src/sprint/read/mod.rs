//! Joins the facts of each store's files, by exact keys, into the model.

pub mod catalog;
pub mod classify;
pub mod coverage;
pub mod likeness;
pub mod lineage;
pub mod listed;
pub mod markdown;
pub mod missing;
pub mod owners;
pub mod planned;
pub mod readable;
pub mod release;
pub mod requirements;
pub mod sources;
pub mod story_file;
pub mod story_list;
pub mod tickets;
pub mod titles;
pub mod traces;
pub mod tracked;
pub mod tracker_file;
pub mod unread;
pub mod waits;

pub use self::catalog::Catalog;
pub use self::planned::Planned;
pub use self::sources::Sources;
pub use self::story_file::StoryFile;
pub use self::tracked::Tracked;
