//! Members and groups from the rosters of packaged modules.

use camino::Utf8Path;
use serde_json::{Map, Value as Json, json};

use super::{Group, Member, Roster};
use crate::method::bmod::cast::{Cast, CastMember, Presence};
use crate::method::v6::layers::Stack;
use crate::method::v6::merge::Merged;
use crate::project::{Location, Snapshot};

/// What an agent's skill decides, and the central configuration cannot alter.
const IDENTITY: [&str; 3] = ["name", "icon", "title"];
const DETAILS: [&str; 3] = ["persona", "capabilities", "model"];

impl Roster {
    /// The rosters' installed agents and the configured ones make the default room. Guests and
    /// absent agents follow, for groups to seat.
    pub(super) fn add_cast(
        &mut self,
        snapshot: &Snapshot,
        cast: Cast,
        central: &Stack,
        install: Option<&Utf8Path>,
    ) {
        self.has_agents |= cast.is_known;
        (self.is_complete, self.problems) = (cast.is_known, cast.problems);
        for member in &cast.members {
            if let Presence::Installed(skill) = &member.presence {
                self.members.push(agent(member, &Stack::of_skill(snapshot, skill, install)));
            }
        }
        let is_absent = |code: &str| {
            cast.members.iter().any(|it| it.code == code && it.presence == Presence::Absent)
        };
        for (code, table) in central.merged.get("agents").map_or(&[][..], Merged::entries) {
            if table.is_table() && !is_absent(code) {
                self.configure(code, table, central.location(table));
            }
        }
        for member in &mut self.members {
            member.fields.insert("source".into(), json!("installed"));
            for (field, default) in
                [("name", &*member.code), ("icon", ""), ("title", ""), ("module", "")]
            {
                member.fields.entry(field).or_insert(json!(default));
            }
        }
        self.installed = self.members.len();
        for member in &cast.members {
            if !self.members.iter().any(|it| it.code == member.code) {
                self.members.push(guest(member));
            }
        }
        for at in 0..self.members.len() {
            self.register(at, self.members[at].location.clone());
        }
        for group in cast.groups {
            let Ok(source) = snapshot.source(&group.path) else { continue };
            let span = group.table.get("id").map(|id| id.content(&source.text));
            let table = Merged::new(&group.table, group.table.span, 0, &source.text);
            self.groups.push(Group { table, location: Some(Location { path: group.path, span }) });
        }
    }

    /// Lays `[agents.<code>]` over a roster's agent, or adds an agent of the user's own.
    fn configure(&mut self, code: &str, table: &Merged, location: Option<Location>) {
        let at = self.members.iter().position(|it| it.code == code).unwrap_or_else(|| {
            self.members.push(Member { code: code.to_owned(), fields: with_code(code), location });
            self.members.len() - 1
        });
        let fields = &mut self.members[at].fields;
        for field in IDENTITY.into_iter().chain(["module"]) {
            if let Some(value) = table.get(field) {
                fields.entry(field).or_insert(value.to_json());
            }
        }
        for field in DETAILS {
            let older = if field == "persona" { table.get("description") } else { None };
            let value = table.get(field).or(older).filter(|it| it.is_truthy());
            fields.extend(value.map(|it| (field.to_owned(), it.to_json())));
        }
    }
}

fn with_code(code: &str) -> Map<String, Json> {
    Map::from_iter([("code".to_owned(), json!(code))])
}

fn written(member: &CastMember) -> Member {
    let mut fields = with_code(&member.code);
    let given = member.fields.iter().filter(|(_, value)| !value.is_empty());
    fields.extend(given.map(|(field, value)| ((*field).to_owned(), json!(value))));
    fields.entry("name").or_insert(json!(member.code));
    Member { code: member.code.clone(), fields, location: Some(member.location.clone()) }
}

fn agent(member: &CastMember, skill: &Stack) -> Member {
    let mut agent = written(member);
    agent.fields.shift_remove("skill");
    for field in IDENTITY {
        let own =
            skill.merged.at(["agent", field]).and_then(Merged::string).filter(|it| !it.is_empty());
        agent.fields.extend(own.map(|it| (field.to_owned(), json!(it))));
    }
    agent
}

fn guest(member: &CastMember) -> Member {
    let mut guest = written(member);
    guest.fields.insert("source".into(), json!("roster"));
    if member.presence == Presence::Absent {
        guest.fields.insert("installed".into(), json!(false));
    }
    guest
}
