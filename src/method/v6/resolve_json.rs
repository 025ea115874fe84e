//! The JSON that BMad's `resolve_config.py`, `resolve_customization.py` and `resolve_party.py` print.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use camino::{Utf8Path, Utf8PathBuf};
use serde_json::{Value as Json, json};

use super::catalog::{find_in_home, skills};
use super::config::Config;
use super::layers::Stack;
use super::merge::Merged;
use super::party::{PARTY_SKILL, Roster};
use super::renames::{self, Fate};
use super::scope::{DEFAULTS_FILE, Scope};
use crate::project::{Snapshot, paths};

/// With `explain`, each value names its layer and its file.
pub fn central(snapshot: &Snapshot, folder: &Utf8Path, explain: bool) -> Result<Json> {
    let install = install(snapshot, folder)?;
    if !snapshot.is_file(&install.join("config.toml")) {
        bail!("{install} has no config.toml; BMad writes one from version 6.4 on");
    }
    Ok(to_json(&*without_fault(Stack::central(snapshot, &install))?, explain))
}

/// `name` is a skill's id, or the path of its folder.
pub fn skill(snapshot: &Snapshot, folder: &Utf8Path, name: &str, explain: bool) -> Result<Json> {
    Ok(to_json(&*customization(snapshot, folder, name)?, explain))
}

/// The id of the skill that `path` belongs to or overrides.
fn skill_of(snapshot: &Snapshot, path: &Utf8Path) -> Option<String> {
    let folder = folder_of(snapshot, path);
    let name = path.file_name().and_then(|name| name.split('.').next());
    let overridden = if folder.ends_with("custom") { name } else { None };
    let is_meant = |id: &String| overridden == Some(id) || folder.iter().any(|part| part == *id);
    skills(snapshot, folder).into_iter().map(|(id, _)| id).find(is_meant)
}

pub fn is_customizable(snapshot: &Snapshot, skill: &Utf8Path) -> bool {
    snapshot.is_file(&skill.join(DEFAULTS_FILE))
}

/// The skill of `path` with its configuration, else no skill with the central one.
pub fn of_file(
    snapshot: &Snapshot,
    path: &Utf8Path,
    explain: bool,
) -> Result<(Option<String>, Json)> {
    let folder = folder_of(snapshot, path);
    let id = skill_of(snapshot, path);
    let merged = match &id {
        Some(id) => skill(snapshot, folder, id, explain)?,
        None => central(snapshot, folder, explain)?,
    };
    Ok((id, merged))
}

pub fn folder_of<'a>(snapshot: &Snapshot, path: &'a Utf8Path) -> &'a Utf8Path {
    if snapshot.is_folder(path) { path } else { path.parent().unwrap_or(path) }
}

/// The dotted `keys` that are set, or everything if none is asked for.
pub fn select(all: Json, keys: &[String]) -> Json {
    if keys.is_empty() {
        return all;
    }
    let find = |key: &str| key.split('.').try_fold(&all, |value, part| value.get(part));
    keys.iter().filter_map(|key| Some((key.clone(), find(key)?.clone()))).collect()
}

/// The error for a group that does not exist, with what BMad's script prints for it.
#[derive(Debug)]
pub struct UnknownParty {
    pub message: String,
    pub json: Json,
}

impl std::fmt::Display for UnknownParty {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.message)
    }
}

/// The room of the group `party`, or the one that Party Mode opens with.
pub fn party(snapshot: &Snapshot, folder: &Utf8Path, party: Option<&str>) -> Result<Json> {
    let roster = roster(snapshot, folder)?;
    let mode = roster.setting("party_mode").filter(|mode| mode.is_truthy());
    let mode = mode.map_or(json!("session"), Merged::to_json);
    if let Some(id) = party.filter(|id| !id.is_empty()) {
        let mut room = room(&roster, group(&roster, id)?);
        room["party_mode"] = mode;
        return Ok(with_problems(room, &roster));
    }
    let mut all = json!({ "party_mode": mode, "groups": menu(&roster), "installed_agents_resolved": roster.has_agents });
    let default = roster.setting("default_party").and_then(|id| roster.group(id.string()?));
    let room = default.map(|group| room(&roster, group)).unwrap_or_else(|| {
        let members: Vec<_> =
            roster.members[..roster.installed].iter().map(|it| &it.fields).collect();
        let remembers = roster.setting("party_memory").is_none_or(Merged::is_truthy);
        json!({ "active": "installed", "members": members, "memory_enabled": remembers })
    });
    for (key, value) in room.as_object().into_iter().flatten() {
        all[key] = value.clone();
    }
    Ok(with_problems(all, &roster))
}

fn with_problems(mut room: Json, roster: &Roster) -> Json {
    if !roster.problems.is_empty() {
        room["roster_problems"] = json!(roster.problems);
    }
    room
}

/// Where that room keeps its memory; `None` if it keeps none.
pub fn party_memlog(
    snapshot: &Snapshot,
    folder: &Utf8Path,
    party: Option<&str>,
) -> Result<Option<Utf8PathBuf>> {
    let room = self::party(snapshot, folder, party)?;
    if room["memory_enabled"] != true {
        return Ok(None);
    }
    let (roster, install) = (roster(snapshot, folder)?, install(snapshot, folder)?);
    let written = roster.setting("memory_dir").and_then(Merged::string);
    let written = written.unwrap_or("{output_folder}/party-mode/memories");
    let config = Config::of(snapshot, &Scope::of(snapshot, &install));
    let memories = config.locate(written, install.parent().unwrap_or(&install));
    let memories =
        memories.with_context(|| format!("`memory_dir` is `{written}`, which names no folder"))?;
    let is_name = |id: &&str| !id.contains(['/', '\\']) && !matches!(*id, "." | "..");
    let id = room["active"].as_str().filter(is_name);
    let id = id.with_context(|| format!("the party id {} cannot name a folder", room["active"]))?;
    Ok(Some(memories.join(id).join(".memlog.md")))
}

fn install(snapshot: &Snapshot, folder: &Utf8Path) -> Result<Utf8PathBuf> {
    let install = Scope::of(snapshot, folder).install.clone();
    install.with_context(|| format!("there is no _bmad folder in or above {folder}"))
}

fn without_fault(stack: Arc<Stack>) -> Result<Arc<Stack>> {
    match &stack.fault {
        Some(fault) => Err(anyhow!("{fault}")),
        None => Ok(stack),
    }
}

fn customization(snapshot: &Snapshot, folder: &Utf8Path, name: &str) -> Result<Arc<Stack>> {
    let known = skills(snapshot, folder);
    let by_id = known.iter().find(|(id, _)| id == name).and_then(|(_, file)| file.parent());
    let by_path =
        || Some(paths::join(folder, name)).filter(|it| snapshot.is_file(&it.join("SKILL.md")));
    let Some(skill) =
        by_id.map(Utf8Path::to_owned).or_else(by_path).or_else(|| find_in_home(snapshot, name))
    else {
        let is_near =
            |id: &&String| strsim::osa_distance(id, name) <= 2 || id.ends_with(&format!("-{name}"));

        let advice = match renames::fate(name, &|id| known.iter().any(|it| it.0 == id)) {
            Some(Fate::Renamed(successor)) => format!("; it is now `{successor}`"),
            _ => (known.iter().map(|(id, _)| id).find(is_near))
                .map_or(String::new(), |id| format!("; did you mean `{id}`?")),
        };
        bail!("there is no skill `{name}`{advice}");
    };
    if !snapshot.is_file(&skill.join(DEFAULTS_FILE)) {
        bail!("the skill `{name}` has no {DEFAULTS_FILE}, so there is nothing to resolve");
    }
    without_fault(Stack::of_skill(snapshot, &skill, Scope::of(snapshot, folder).install.as_deref()))
}

fn to_json(stack: &Stack, explain: bool) -> Json {
    stack.merged.to_json_with(&|value, plain| match stack.layers.get(value.layer) {
        Some(layer) if explain => {
            json!({ "value": plain, "layer": layer.role, "file": stack.origin(value) })
        }
        _ => plain,
    })
}

/// BMad's script goes on without a layer that it cannot read. Here that is an error.
fn roster(snapshot: &Snapshot, folder: &Utf8Path) -> Result<Roster> {
    let stack = customization(snapshot, folder, PARTY_SKILL)?;
    let scope = Scope::of(snapshot, folder);
    if let Some(install) =
        scope.install.as_ref().filter(|it| snapshot.is_file(&it.join("config.toml")))
    {
        without_fault(Stack::central(snapshot, install))?;
    }
    Ok(Roster::new(snapshot, stack, scope.install.as_deref()))
}

fn group<'a>(roster: &'a Roster, id: &str) -> Result<(&'a Merged, &'a Merged)> {
    roster.group(id).with_context(|| {
        let ids: Vec<&str> = roster.groups().filter_map(|(_, id)| id.text()).collect();
        UnknownParty {
            message: format!("there is no party `{id}`; the parties are: {}", ids.join(", ")),
            json: json!({ "error": "unknown_group", "requested": id, "available": menu(roster) }),
        }
    })
}

fn handles(group: &Merged) -> &[Merged] {
    group.get("members").map_or(&[], Merged::items)
}

fn menu(roster: &Roster) -> Json {
    let entries = roster.groups().map(|(group, id)| {
        let (name, count) = (group.get("name").unwrap_or(id).to_json(), handles(group).len());
        let mut entry = json!({ "id": id.to_json(), "name": name, "member_count": count });
        if count == 0 {
            entry["open_cast"] = json!(true);
        }
        entry
    });
    entries.collect()
}

fn room(roster: &Roster, (group, id): (&Merged, &Merged)) -> Json {
    let (mut members, mut unresolved) = (Vec::new(), Vec::new());
    for handle in handles(group) {
        match handle.string().and_then(|handle| roster.member(handle)) {
            Some(member) => members.push(&member.fields),
            None => unresolved.push(handle.to_json()),
        }
    }
    let mut room = json!({
        "active": id.to_json(),
        "name": group.get("name").unwrap_or(id).to_json(),
        "members": members,
        "unresolved": unresolved,
        "memory_enabled": group.get("memory").is_some_and(Merged::is_truthy),
    });
    if let Some(scene) = group.get("scene").filter(|scene| scene.is_truthy()) {
        room["scene"] = scene.to_json();
    }
    if handles(group).is_empty() {
        room["open_cast"] = json!(true);
    }
    room
}
