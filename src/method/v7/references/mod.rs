//! Each kind of reference in v7's files.

mod covers;
mod declared;
mod module_file;
mod parent;
mod prerequisite;
mod roster_member;
mod setting;
mod skill_id;
mod slug;
mod source_path;
mod ticket_id;

pub use self::covers::{Covers, series};
pub use self::declared::Declared;
pub use self::module_file::ModuleFile;
pub use self::parent::Parent;
pub use self::prerequisite::Prerequisite;
pub use self::roster_member::RosterMember;
pub use self::setting::Setting;
pub use self::skill_id::SkillId;
pub use self::slug::Slug;
pub use self::source_path::SourcePath;
pub use self::ticket_id::TicketId;
use crate::project::Reference;
use crate::sprint::context::Followed;

pub static FOLLOWED: Followed =
    Followed { is_requirement: Reference::is::<Covers>, is_source: Reference::is::<SourcePath> };
