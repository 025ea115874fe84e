//! New agents, skills and modules. An agent is a skill with a persona.

mod register;

use anyhow::{Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::catalog::{self, Catalog};
use super::upgrade::Install;
use super::{DEFAULTS_FILE, SKILL_FILE, Scope, renames};
use crate::method::draft::{Creatable, Draft, filled};
use crate::method::shipped;
use crate::project::Snapshot;

/// Each file's name and text.
type Files = [(&'static str, &'static str); 2];

const AGENT: Files =
    [(SKILL_FILE, include_str!("agent.txt")), (DEFAULTS_FILE, include_str!("agent_defaults.txt"))];
const SKILL: Files =
    [(SKILL_FILE, include_str!("skill.txt")), (DEFAULTS_FILE, include_str!("skill_defaults.txt"))];

/// The folders of an install that are no module's, and the modules that BMad offers.
const RESERVED: [&str; 13] = [
    "core", "custom", "scripts", "render", "memory", "docs", "config", "bmm", "bmb", "cis", "gds",
    "tea", "wds",
];

pub const KINDS: &[Creatable] = &[
    Creatable {
        name: "agent",
        description: "A persona with a menu",
        stands_alone: false,
        write: agent,
    },
    Creatable {
        name: "skill",
        description: "Steps that an AI tool follows",
        stands_alone: false,
        write: skill,
    },
    Creatable {
        name: "module",
        description: "An installable module with an agent and a skill",
        stands_alone: true,
        write: module,
    },
];

/// The folder of this generation that `folder` lies in, or else that its project has.
pub fn home(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
    module_around(snapshot, folder).or_else(|| Scope::of(snapshot, folder).install.clone())
}

/// The source module that `folder` is in or, where nothing is installed, the only one below it.
fn module_around(snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
    let scope = Scope::of(snapshot, folder);
    if scope.module.is_some() && !scope.in_install {
        return scope.module.clone();
    }
    if scope.install.is_some() {
        return None;
    }
    ["src", "skills"].into_iter().find_map(|top| {
        let catalog = Catalog::of_sources(snapshot, &folder.join(top));
        if catalog.modules.len() == 1 { catalog.modules.values().next().cloned() } else { None }
    })
}

fn agent(draft: &mut Draft) -> Result<String> {
    match add_skill(draft, &AGENT)? {
        Home::Module(module) => register::in_module_roster(draft, &module)?,
        Home::Install(install) => register::in_team_roster(draft, &install)?,
    }
    Ok(format!("Describe the persona and its menu in {DEFAULTS_FILE}."))
}

fn skill(draft: &mut Draft) -> Result<String> {
    add_skill(draft, &SKILL)?;
    Ok(format!("Write its steps in {SKILL_FILE}, and say in its `description` when to use it."))
}

enum Home {
    Module(Utf8PathBuf),
    Install(Utf8PathBuf),
}

fn add_skill(draft: &mut Draft, files: &Files) -> Result<Home> {
    let (snapshot, name) = (draft.snapshot, draft.name);
    let module = module_around(snapshot, draft.folder);
    claim_skill(draft, module.as_deref().unwrap_or(draft.folder), name)?;
    if let Some(module) = module {
        write_skill(draft, &module, name, files)?;
        register::in_help(draft, &module)?;
        return Ok(Home::Module(module));
    }
    let Some(install) = Install::of(snapshot, &draft.project) else {
        bail!("there is no BMad install here")
    };
    ensure!(
        !(install.clears_tool_folders() && name.starts_with("bmad")),
        "this version's installer deletes every skill whose name starts with `bmad`; choose another"
    );
    for shelf in install.shelves_to_be() {
        write_skill(draft, &shelf, name, files)?;
    }
    Ok(Home::Install(install.folder))
}

fn claim_skill(draft: &Draft, seen_from: &Utf8Path, id: &str) -> Result<()> {
    if let Some(taken) = catalog::find_skill(draft.snapshot, seen_from, id) {
        draft.claim(&taken)?;
    }
    ensure!(
        id != "config",
        "the name `config` is taken: its override would be the central config.toml"
    );
    let is_bmads = id.starts_with("bmad-") && shipped::has_name(id)
        || renames::is_shipped(id)
        || renames::fate(id, &|_| true).is_some();
    ensure!(
        !is_bmads,
        "the name `{id}` is taken by a skill that BMad has or had, and its installer would delete yours"
    );
    Ok(())
}

fn write_skill(draft: &mut Draft, shelf: &Utf8Path, id: &str, files: &Files) -> Result<()> {
    draft.claim(&shelf.join(id))?;
    files
        .iter()
        .try_for_each(|(file, text)| draft.create(shelf.join(id).join(file), filled(text, id)))
}

fn module(draft: &mut Draft) -> Result<String> {
    let (snapshot, code) = (draft.snapshot, draft.name);
    ensure!(!RESERVED.contains(&code), "the name `{code}` is taken by BMad");
    if let Some(install) = &Scope::of(snapshot, draft.folder).install {
        draft.claim(&install.join(code))?;
    }
    let folder = draft.project.join(code);
    if let Some(around) = Scope::of(snapshot, &draft.project).module.as_ref() {
        bail!("{around} is a module already, and cannot hold another");
    }
    draft.claim(&folder)?;
    let (agent, skill) = (format!("{code}-agent-guide"), format!("{code}-review"));
    let record = filled(include_str!("module.txt"), code) + &register::roster_item(&agent, "  ");
    draft.create(folder.join("module.yaml"), record)?;
    draft.create(folder.join(register::HELP_FILE), register::new_help(code, &[&agent, &skill]))?;
    for id in [&agent, &skill] {
        claim_skill(draft, draft.folder, id)?;
    }
    write_skill(draft, &folder, &skill, &SKILL)?;
    let item = format!(
        "\n[[agent.menu]]\ncode = \"RV\"\ndescription = \"Review a document\"\nskill = \"{skill}\"\n"
    );
    draft.create(folder.join(&agent).join(SKILL_FILE), filled(AGENT[0].1, &agent))?;
    draft.create(folder.join(&agent).join(DEFAULTS_FILE), filled(AGENT[1].1, &agent) + &item)?;
    Ok(format!("Install it with `npx bmad-method install --custom-source ./{code}`."))
}
