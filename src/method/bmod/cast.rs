//! The members and groups that the rosters in a folder of skills offer.

use camino::{Utf8Path, Utf8PathBuf};

use super::{RECORD_FILE, ROSTER_FILE, SKILL_FILE, is_packaged, read};
use crate::project::{Location, Snapshot};
use crate::syntax::data::Node;
use crate::syntax::toml;

const MEMBER_FIELDS: [&str; 7] =
    ["name", "icon", "title", "persona", "capabilities", "model", "skill"];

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

/// `analyst` for `bmad-agent-analyst`, and for `acme-agent-analyst` too.
pub fn short_handle(code: &str) -> &str {
    code.split_once("-agent-").map(|it| it.1).or(code.strip_prefix("bmad-")).unwrap_or(code)
}

struct Module {
    code: String,
    folder: Utf8PathBuf,
}

/// `None` where no skill is packaged, so that the older rules hold.
pub fn for_party(snapshot: &Snapshot, skill: &Utf8Path) -> Option<Cast> {
    let cast = beside(snapshot, skill);
    (cast.is_known || is_packaged(snapshot, skill)).then_some(cast)
}

/// Rosters count in the order of their modules' codes, and the first of a name stays.
pub fn beside(snapshot: &Snapshot, skill: &Utf8Path) -> Cast {
    let skills = skill.parent().unwrap_or(skill);
    let listing = snapshot.listing(skills);
    let folders =
        listing.iter().filter(|(_, kind)| kind.is_folder()).map(|(name, _)| skills.join(name));
    let modules = folders.filter(|it| is_packaged(snapshot, it)).filter_map(|folder| {
        let code = read(snapshot, &folder.join(RECORD_FILE)).text_at(&["bmod", "code"])?.to_owned();
        Some(Module { code, folder })
    });
    let mut modules: Vec<Module> = modules.collect();
    modules.sort_by(|a, b| a.code.cmp(&b.code));
    let mut cast = Cast { is_known: !modules.is_empty(), ..Cast::default() };
    for module in &modules {
        module.add_to(snapshot, &mut cast);
    }
    cast
}

impl Module {
    fn add_to(&self, snapshot: &Snapshot, cast: &mut Cast) {
        let path = self.folder.join(ROSTER_FILE);
        let Ok(source) = snapshot.source(&path) else { return };
        let roster = toml::parse(&source.text);
        let mut complain =
            |problem: String| cast.problems.push(format!("{} {ROSTER_FILE}: {problem}", self.code));
        if let Some(error) = &roster.error {
            complain(error.message.clone());
            cast.is_known = false;
            return;
        }
        for table in roster.root.items_at(&["members"]) {
            match name_in(table, "code") {
                None => complain("a member has no code".to_owned()),
                Some((code, _)) if cast.members.iter().any(|it| it.code == code) => {
                    complain(format!("the member `{code}` is already defined"));
                }
                Some((code, node)) => cast.members.push(CastMember {
                    code: code.to_owned(),
                    fields: self.fields(table),
                    presence: self.presence(snapshot, table),
                    location: Location {
                        path: path.clone(),
                        span: Some(node.content(&source.text)),
                    },
                }),
            }
        }
        for table in roster.root.items_at(&["groups"]) {
            match name_in(table, "id") {
                None => complain("a group has no id".to_owned()),
                Some((id, _))
                    if cast.groups.iter().any(|it| it.table.text_at(&["id"]) == Some(id)) =>
                {
                    complain(format!("the group `{id}` is already defined"));
                }
                Some(_) => cast.groups.push(CastGroup { path: path.clone(), table: table.clone() }),
            }
        }
    }

    fn fields(&self, member: &Node) -> Vec<(&'static str, String)> {
        let written = MEMBER_FIELDS
            .into_iter()
            .filter_map(|it| Some((it, member.get(it)?.string()?.to_owned())));
        written.chain([("module", self.code.clone())]).collect()
    }

    fn presence(&self, snapshot: &Snapshot, member: &Node) -> Presence {
        let Some((skill, _)) = name_in(member, "skill") else { return Presence::Guest };
        let folder = self.folder.with_file_name(skill);
        let is_there = !skill.contains(['/', '\\', '.'])
            && snapshot.first_file(&folder, &[SKILL_FILE, RECORD_FILE]).is_some();
        if is_there { Presence::Installed(folder) } else { Presence::Absent }
    }
}

fn name_in<'a>(table: &'a Node, key: &str) -> Option<(&'a str, &'a Node)> {
    let node = table.get(key)?;
    Some((node.string().filter(|it| !it.is_empty())?, node))
}
