//! Party Mode's roster: installed agents and custom members in one pool.

mod packaged;

use std::sync::Arc;

use camino::Utf8Path;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::layers::Stack;
use super::merge::Merged;
use super::scope::DEFAULTS_FILE;
use crate::method::bmod;
use crate::project::{Location, Snapshot};

pub const PARTY_SKILL: &str = "bmad-party-mode";

pub struct Member {
    pub code: String,
    pub fields: Map<String, Json>,
    /// The definition that was read last.
    pub location: Option<Location>,
}

/// A handle that passed from one member to a later one.
pub struct Clash {
    pub winner: String,
    pub loser: String,
    /// The key that brought it about.
    pub location: Option<Location>,
}

pub struct Roster {
    pub stack: Arc<Stack>,
    /// The installed agents come first.
    pub members: Vec<Member>,
    pub installed: usize,
    /// Whether the central configuration, or any module's record, could be read.
    pub has_agents: bool,
    /// Whether all that could define a member was read.
    pub is_complete: bool,
    /// What the modules' rosters hold that cannot be used.
    pub problems: Vec<String>,
    /// By handle.
    pub clashes: FxHashMap<String, Clash>,
    handles: FxHashMap<String, usize>,
    /// Those of the modules' rosters first.
    groups: Vec<Group>,
    is_packaged: bool,
}

struct Group {
    table: Merged,
    /// Where its id is.
    location: Option<Location>,
}

impl Member {
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).and_then(Json::as_str).unwrap_or_default()
    }
}

impl Roster {
    pub fn new(snapshot: &Snapshot, stack: Arc<Stack>, install: Option<&Utf8Path>) -> Self {
        let central = install.map(|install| Stack::central(snapshot, install)).unwrap_or_default();
        let skill = stack.layers.first().and_then(|it| it.path.parent());
        let cast = skill.and_then(|skill| bmod::cast::for_party(snapshot, skill));
        let mut roster = Self {
            stack: Arc::clone(&stack),
            members: Vec::new(),
            installed: 0,
            has_agents: central.has_base,
            is_complete: central.has_base,
            problems: Vec::new(),
            clashes: FxHashMap::default(),
            handles: FxHashMap::default(),
            groups: Vec::new(),
            is_packaged: cast.is_some(),
        };
        match cast {
            Some(cast) => roster.add_cast(snapshot, cast, &central, install),
            None => roster.add_configured(&central),
        }
        let listed = |key| stack.merged.at(["workflow", key]).map_or(&[][..], Merged::items);
        for member in listed("party_members") {
            roster.add_custom(member);
        }
        for group in listed("party_groups") {
            roster.add_group(group);
        }
        roster
    }

    /// `analyst` for `bmad-agent-analyst`.
    pub fn alias<'a>(&self, code: &'a str) -> &'a str {
        if self.is_packaged {
            return bmod::cast::short_handle(code);
        }
        code.strip_prefix("bmad-agent-").or(code.strip_prefix("bmad-")).unwrap_or(code)
    }

    fn add_configured(&mut self, central: &Stack) {
        for (code, agent) in central.merged.get("agents").map_or(&[][..], Merged::entries) {
            let mut fields = Map::from_iter([("code".to_owned(), json!(code))]);
            for field in ["name", "icon", "title", "description", "module", "team"] {
                let default = if field == "name" { code } else { "" };
                fields
                    .insert(field.into(), agent.get(field).map_or(json!(default), Merged::to_json));
            }
            fields.insert("source".into(), json!("installed"));
            self.members.push(Member {
                code: code.clone(),
                fields,
                location: central.location(agent),
            });
            self.register(
                self.members.len() - 1,
                central.location(agent.get("name").unwrap_or(agent)),
            );
        }
        self.installed = self.members.len();
    }

    /// With rosters, it replaces the group of its id whole.
    fn add_group(&mut self, table: &Merged) {
        let Some(id) = table.get("id").filter(|id| id.is_truthy()) else { return };
        let group = Group { table: table.clone(), location: self.stack.location(id) };
        let is_replaced = |it: &&mut Group| {
            self.is_packaged && it.table.get("id").and_then(Merged::text) == id.text()
        };
        match self.groups.iter_mut().find(is_replaced) {
            Some(replaced) => *replaced = group,
            None => self.groups.push(group),
        }
    }

    /// A member whose code is a known handle patches that entry field by field.
    fn add_custom(&mut self, custom: &Merged) {
        let Some(key) = custom.get("code") else { return };
        let Some(code) = key.string().filter(|code| !code.is_empty()) else { return };
        let at = self.place_of(code).unwrap_or_else(|| {
            self.members.push(Member { code: code.to_owned(), fields: Map::new(), location: None });
            self.members.len() - 1
        });
        let member = &mut self.members[at];
        member.location = self.stack.location(key);
        member.fields.insert("code".into(), json!(member.code));
        member.fields.insert("source".into(), json!("custom"));
        for field in ["name", "icon", "title", "persona", "capabilities", "model"] {
            member
                .fields
                .extend(custom.get(field).map(|value| (field.to_owned(), value.to_json())));
        }
        member.fields.entry("name").or_insert(json!(member.code));
        self.register(at, self.stack.location(custom.get("name").unwrap_or(key)));
    }

    fn register(&mut self, at: usize, location: Option<Location>) {
        let member = &self.members[at];
        // With rosters, a short handle is looked up last and so takes nothing from anyone.
        let alias = if self.is_packaged { "" } else { self.alias(&member.code) };
        let lowered = [&member.code, alias, member.field("name")].map(str::to_lowercase);
        for handle in
            std::iter::once(member.code.clone()).chain(lowered).filter(|it| !it.is_empty())
        {
            let old = self.handles.insert(handle.clone(), at).filter(|&old| old != at);
            if let Some(loser) = old.map(|old| &self.members[old]) {
                // A shipped member comes later than a user's agent, yet is not the one to change.
                let is_shipped =
                    location.as_ref().is_some_and(|it| it.path.ends_with(DEFAULTS_FILE));
                let location = if is_shipped { &loser.location } else { &location }.clone();
                let (winner, loser) = (member.code.clone(), loser.code.clone());
                self.clashes.entry(handle).or_insert(Clash { winner, loser, location });
            }
        }
    }

    fn place_of(&self, handle: &str) -> Option<usize> {
        let lowered = handle.to_lowercase();
        let known = self.handles.get(handle).or_else(|| self.handles.get(&lowered)).copied();
        known.or_else(|| {
            // A short handle that two codes share names neither.
            let is_meant =
                |at: &usize| self.alias(&self.members[*at].code).to_lowercase() == lowered;
            let mut meant = (0..self.members.len()).filter(is_meant);
            meant.next().xor(meant.next())
        })
    }

    pub fn member(&self, handle: &str) -> Option<&Member> {
        self.members.get(self.place_of(handle)?)
    }

    pub fn setting(&self, key: &str) -> Option<&Merged> {
        self.stack.merged.at(["workflow", key])
    }

    /// Each group with its `id`.
    pub fn groups(&self) -> impl Iterator<Item = (&Merged, &Merged)> {
        self.groups.iter().filter_map(|it| Some((&it.table, it.table.get("id")?)))
    }

    pub fn group_location(&self, id: &str) -> Option<Location> {
        let is_meant = |it: &&Group| it.table.get("id").and_then(Merged::string) == Some(id);
        self.groups.iter().find(is_meant)?.location.clone()
    }

    pub fn knows_all_groups(&self) -> bool {
        !self.is_packaged || self.is_complete
    }

    pub fn group(&self, id: &str) -> Option<(&Merged, &Merged)> {
        self.groups().find(|(_, own)| own.string() == Some(id))
    }
}
