//! The ids, keys and statuses that artifacts refer to.

mod criterion_number;
mod epic_id;
mod listed_file;
mod requirement_id;
mod status_word;
mod story_id;
mod tracker_key;

pub use self::criterion_number::CriterionNumber;
pub use self::epic_id::EpicId;
pub use self::listed_file::ListedFile;
pub use self::requirement_id::RequirementId;
pub use self::status_word::StatusWord;
pub use self::story_id::StoryId;
pub use self::tracker_key::{TrackerKey, missing_keys};
