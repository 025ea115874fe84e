//! Each kind of reference in v7's files.

mod module_file;
mod roster_member;
mod setting;
mod skill_id;

pub use self::module_file::ModuleFile;
pub use self::roster_member::RosterMember;
pub use self::setting::Setting;
pub use self::skill_id::SkillId;
