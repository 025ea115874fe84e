//! Which files are v6's, and what each one is.

use camino::Utf8Path;

use super::V6File;
use super::details::is_step_file;
use super::scope::{DEFAULTS_FILE, SKILL_FILE, Scope, is_workflow_file};
use super::skill_rules::RULES_FILES;
use crate::method::bmod;
use crate::project::{Document, Snapshot, paths};
use crate::syntax::Format;

const CATALOGS: [&str; 7] = [
    "module-help.csv",
    "bmad-help.csv",
    "default-party.csv",
    "agent-manifest.csv",
    "workflow-manifest.csv",
    "task-manifest.csv",
    "tool-manifest.csv",
];

const MAX_SKILL_NAME: usize = 64;

pub fn kind_of(document: &Document) -> Option<V6File> {
    document.place.of_kind()
}

/// Why the open skill format does not allow `name`.
pub fn skill_name_fault(name: &str) -> Option<&'static str> {
    let is_word = |word: &str| {
        !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() && !it.is_uppercase())
    };
    if name.chars().count() > MAX_SKILL_NAME {
        return Some("a skill's name has at most 64 characters");
    }
    (!name.split('-').all(is_word))
        .then_some("a skill's name is lower-case words with single hyphens between them")
}

pub fn of(snapshot: &Snapshot, scope: &Scope, path: &Utf8Path, format: Format) -> Option<V6File> {
    let name = path.file_name()?;
    let Some(root) = scope.root() else {
        return pointer_kind(scope, path, format);
    };
    if scope.in_install
        && scope.skill.is_none()
        && let Some(install) = &scope.install
    {
        let below: Vec<&str> = path.strip_prefix(install).ok()?.iter().collect();
        match below[..] {
            ["render", ..] => return None,
            ["config.toml" | "config.user.toml"]
            | ["custom", "config.toml" | "config.user.toml"] => {
                return Some(V6File::Config);
            }
            ["custom", _] if RULES_FILES.contains(&name) => return Some(V6File::Rules),
            // v7's setup keeps its own state in it.
            ["custom", "bmad-state.user.toml"] => return Some(V6File::Material),
            ["custom", _] if format == Format::Toml => return Some(V6File::Override),
            ["_config" | "_cfg", "agents", _] if name.ends_with(".customize.yaml") => {
                return Some(V6File::AgentOverride);
            }
            ["_config" | "_cfg", "manifest.yaml"] => return Some(V6File::Manifest),
            ["_config" | "_cfg", _] if CATALOGS.contains(&name) => return Some(V6File::Catalog),
            ["module-help.csv"] => return Some(V6File::Catalog),
            ["_config" | "_cfg" | "_memory" | "memory", ..] => return None,
            [_, "config.yaml"] => return Some(V6File::Material),
            // The user's own notes and templates.
            ["custom", ..] | [_] if scope.workflow.is_none() && !name.ends_with(".agent.yaml") => {
                return None;
            }
            _ => {}
        }
    } else if scope.skill.is_some() && format != Format::Markdown && !is_bmad(snapshot, scope) {
        return None;
    }
    let below = paths::relative(path, scope.workflow.as_deref().unwrap_or(root)).to_lowercase();
    let parts: Vec<&str> = paths::below(path, root).into_iter().flatten().collect();
    let in_folder = |folder: &str| parts.contains(&folder);
    let is_material = !is_step_file(name)
        && (["template", "example", "sample", "-sidecar/"].iter().any(|it| below.contains(it))
            || ["assets", "data", "knowledge", "fixtures", "tests", "templates", "examples"]
                .into_iter()
                .any(in_folder));
    let is_guide = ["README", "CHANGELOG", "CONTRIBUTING", "TODO", "AGENTS", "CLAUDE"]
        .iter()
        .any(|it| name.starts_with(it));
    // `agents/<name>.md`, or `agents/<name>/<name>.md` for one with a sidecar.
    let is_agent = scope.skill.is_none()
        && path.strip_prefix(root.join("agents")).is_ok_and(|inside| {
            inside.parent().is_some_and(|folder| name.starts_with(folder.as_str()))
        });
    Some(match (name, format) {
        (SKILL_FILE, _) if !is_sample_skill(snapshot, root) => V6File::Skill,
        (DEFAULTS_FILE, _) if path.parent() == scope.skill.as_deref() => V6File::Defaults,
        ("module.yaml", _) if !below.contains("template") => V6File::Module,
        (_, Format::Csv) if CATALOGS.contains(&name) && !below.contains("template") => {
            V6File::Catalog
        }
        (SKILL_FILE, _) | (_, Format::Csv | Format::Toml) => V6File::Material,
        _ if is_agent && name.ends_with(".agent.yaml") => V6File::AgentSource,
        (_, Format::Markdown) if is_agent && !is_guide => V6File::CompiledAgent,
        // A template becomes YAML only once it is filled in.
        (_, Format::Yaml) if below.contains("template") => return None,
        _ if is_material => V6File::Material,
        _ if is_guide || in_folder("docs") => V6File::Guide,
        _ if name.ends_with(".agent.yaml") => V6File::AgentSource,
        (_, Format::Yaml) if in_folder("teams") => V6File::Team,
        (_, Format::Yaml) if scope.workflow.is_none() && !is_workflow_file(name) => {
            V6File::Material
        }

        _ => V6File::Instructions,
    })
}

/// The files by which tools start an agent or a workflow of 6.0.
fn pointer_kind(scope: &Scope, path: &Utf8Path, format: Format) -> Option<V6File> {
    let tool = path.parent()?.parent()?;
    let is_pointer = format == Format::Markdown
        && path.file_name()?.starts_with("bmad-")
        && tool.file_name()?.starts_with('.')
        && !tool.file_name()?.starts_with(".bmad")
        && scope.install.is_some()
        && tool.parent() == scope.project();
    is_pointer.then_some(V6File::Instructions)
}

/// A skill inside another one is a sample that the outer one copies from.
fn is_sample_skill(snapshot: &Snapshot, skill: &Utf8Path) -> bool {
    let outer = skill.parent().and_then(|parent| Scope::of(snapshot, parent).skill.clone());
    outer.is_some_and(|outer| {
        let below = paths::relative(skill, &outer);
        ["template", "example", "sample", "assets", "fixtures"].iter().any(|it| below.contains(it))
    })
}

/// Whether anything but a `SKILL.md`, which other methods have too, says that this is BMad's.
pub fn is_bmad(snapshot: &Snapshot, scope: &Scope) -> bool {
    scope.install.is_some()
        || scope.skill.as_ref().is_none_or(|skill| has_signs_of_bmad(snapshot, scope, skill))
}

pub fn has_signs_of_bmad(snapshot: &Snapshot, scope: &Scope, skill: &Utf8Path) -> bool {
    let signs = [DEFAULTS_FILE, "bmad-skill-manifest.yaml", "workflow.md"];
    scope.module.is_some()
        || skill.file_name().is_some_and(|name| name.contains("bmad"))
        || bmod::is_packaged(snapshot, skill)
        || snapshot.first_file(skill, &signs).is_some()
        || snapshot.is_folder(&skill.join("assets"))
            && snapshot.is_file(&skill.join("assets/module.yaml"))
}
