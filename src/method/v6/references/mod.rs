//! The kinds of reference that v6 files make, one to a file.

mod choice;
mod layer_key;
mod local;
mod own_name;
mod party_group;
mod party_member;
mod path;
mod rendered;
mod skill_name;
mod skill_setting;
mod sourced_key;
mod team_agent;
mod variable;

pub use self::choice::Choice;
pub use self::layer_key::LayerKey;
pub use self::local::Local;
pub use self::own_name::OwnName;
pub use self::party_group::PartyGroup;
pub use self::party_member::PartyMember;
pub use self::path::{Base, FilePath};
pub use self::rendered::Rendered;
pub use self::skill_name::SkillName;
pub use self::skill_setting::SkillSetting;
pub use self::sourced_key::SourcedKey;
pub use self::team_agent::TeamAgent;
pub use self::variable::PlainVariable;
