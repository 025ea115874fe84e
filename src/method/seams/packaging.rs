//! What a module's record adds to the skills around it: renames, and a cast for Party Mode.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};

use crate::project::{Location, Snapshot};
use crate::syntax::data::Node;

/// An extension. Each function takes a skill's folder.
pub struct Packaging {
    pub is_packaged: fn(&Snapshot, &Utf8Path) -> bool,
    pub retired: fn(&Snapshot, &Utf8Path) -> Vec<(String, Retired)>,
    /// What the modules that are installed beside the skill offer; `None` if none is packaged.
    pub cast: fn(&Snapshot, &Utf8Path) -> Option<Cast>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Retired {
    Renamed(String),
    Removed,
}

/// In order of precedence, each code and each id once.
#[derive(Default)]
pub struct Cast {
    pub members: Vec<CastMember>,
    pub groups: Vec<CastGroup>,
    /// Whether any module's record is in sight, so that what the cast lacks is really missing.
    pub is_known: bool,
    /// What could not be used, in words.
    pub problems: Vec<String>,
}

pub struct CastMember {
    pub code: String,
    /// `name`, `icon`, `title`, `persona`, `module` and the like.
    pub fields: Vec<(&'static str, String)>,
    pub presence: Presence,
    pub location: Location,
}

#[derive(PartialEq, Eq)]
pub enum Presence {
    /// An agent, with the folder of its skill.
    Installed(Utf8PathBuf),
    /// An agent whose skill is not installed.
    Absent,
    /// A persona with no skill.
    Guest,
}

pub struct CastGroup {
    pub path: Utf8PathBuf,
    /// Its table in that file.
    pub table: Node,
}

impl CastMember {
    pub fn field(&self, name: &str) -> &str {
        self.fields.iter().find(|it| it.0 == name).map_or("", |it| &it.1)
    }
}

/// Whether `folder` is a member or the record of a module.
pub fn is_packaged(snapshot: &Snapshot, folder: &Utf8Path) -> bool {
    snapshot.extensions::<Packaging>().any(|it| (it.is_packaged)(snapshot, folder))
}

pub fn cast(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Cast> {
    snapshot.extensions::<Packaging>().find_map(|it| (it.cast)(snapshot, folder))
}

/// `analyst` for `bmad-agent-analyst`, and for `acme-agent-analyst` too.
pub fn short_handle(code: &str) -> &str {
    code.split_once("-agent-").map(|it| it.1).or(code.strip_prefix("bmad-")).unwrap_or(code)
}

/// The old skill ids that the records among the skill `folders` list. A skill that was renamed
/// twice has its last name.
pub fn retired<'a>(
    snapshot: &Snapshot,
    folders: impl IntoIterator<Item = &'a Utf8Path>,
) -> BTreeMap<String, Retired> {
    let listed_in = |folder| {
        snapshot.extensions::<Packaging>().flat_map(move |it| (it.retired)(snapshot, folder))
    };
    let listed: BTreeMap<String, Retired> = folders.into_iter().flat_map(listed_in).collect();
    let last = |first: &Retired| {
        let steps = std::iter::successors(Some(first), |fate| match fate {
            Retired::Renamed(id) => listed.get(id),
            Retired::Removed => None,
        });
        steps.take(listed.len()).last().unwrap_or(first).clone()
    };
    listed.iter().map(|(id, fate)| (id.clone(), last(fate))).collect()
}
