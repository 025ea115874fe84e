//! Party Mode's roster: installed agents and custom members in one pool.

use std::sync::Arc;

use camino::Utf8Path;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::layers::Stack;
use super::merge::Merged;
use super::scope::DEFAULTS_FILE;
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
    /// Whether the central configuration could be read.
    pub has_agents: bool,
    /// By handle.
    pub clashes: FxHashMap<String, Clash>,
    handles: FxHashMap<String, usize>,
}

impl Member {
    pub fn field(&self, name: &str) -> &str {
        self.fields.get(name).and_then(Json::as_str).unwrap_or_default()
    }
}

/// `analyst` for `bmad-agent-analyst`.
pub fn alias(code: &str) -> &str {
    code.strip_prefix("bmad-agent-").or(code.strip_prefix("bmad-")).unwrap_or(code)
}

impl Roster {
    pub fn new(snapshot: &Snapshot, stack: Arc<Stack>, install: Option<&Utf8Path>) -> Self {
        let central = install.map(|install| Stack::central(snapshot, install)).unwrap_or_default();
        let mut roster = Self {
            stack: Arc::clone(&stack),
            members: Vec::new(),
            installed: 0,
            has_agents: central.has_base,
            clashes: FxHashMap::default(),
            handles: FxHashMap::default(),
        };
        for (code, agent) in central.merged.get("agents").map_or(&[][..], Merged::entries) {
            let mut fields = Map::from_iter([("code".to_owned(), json!(code))]);
            for field in ["name", "icon", "title", "description", "module", "team"] {
                let default = if field == "name" { code } else { "" };
                fields
                    .insert(field.into(), agent.get(field).map_or(json!(default), Merged::to_json));
            }
            fields.insert("source".into(), json!("installed"));
            roster.members.push(Member {
                code: code.clone(),
                fields,
                location: central.location(agent),
            });
            roster.register(
                roster.members.len() - 1,
                central.location(agent.get("name").unwrap_or(agent)),
            );
        }
        roster.installed = roster.members.len();
        for member in stack.merged.at(["workflow", "party_members"]).map_or(&[][..], Merged::items)
        {
            roster.add_custom(member);
        }
        roster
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
        let lowered =
            [&member.code, alias(&member.code), member.field("name")].map(str::to_lowercase);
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
        self.handles.get(handle).or_else(|| self.handles.get(&handle.to_lowercase())).copied()
    }

    pub fn member(&self, handle: &str) -> Option<&Member> {
        self.members.get(self.place_of(handle)?)
    }

    pub fn setting(&self, key: &str) -> Option<&Merged> {
        self.stack.merged.at(["workflow", key])
    }

    /// Each group with its `id`.
    pub fn groups(&self) -> impl Iterator<Item = (&Merged, &Merged)> {
        let groups = self.setting("party_groups").map_or(&[][..], Merged::items).iter();
        groups.filter_map(|group| Some((group, group.get("id").filter(|id| id.is_truthy())?)))
    }

    pub fn group(&self, id: &str) -> Option<(&Merged, &Merged)> {
        self.groups().find(|(_, own)| own.string() == Some(id))
    }
}
