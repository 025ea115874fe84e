//! Where the ids, keys and statuses in the sprint's files lead.

mod criterion_number;
mod epic_id;
mod listed_file;
mod requirement_id;
mod status_word;
mod story_id;
pub mod tickets;
mod tracker_key;

pub use self::tracker_key::missing_keys;
