//! BMad v6 installs, source trees, modules and lone skills.

mod candidates;
mod catalog;
mod config;
mod context;
mod copies;
mod customize;
mod details;
mod explain;
mod facts;
mod file_kind;
mod keys;
mod kinds;
mod layers;
mod leftovers;
mod manifest;
mod merge;
mod origin;
mod party;

mod references;
mod renames;
pub mod resolve_json;
mod rules;
pub mod scaffold;
mod scope;

mod skill_rules;
mod strict_toml;
pub mod templates;
pub mod upgrade;
mod variables;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::catalog::{find_skill, skills};
use self::config::config_text;
pub use self::config::config_value;
use self::context::Context;
pub use self::file_kind::users_within;
pub use self::kinds::kind_of;
use self::kinds::{is_bmad, skill_name_fault};
use self::layers::Stack;
pub use self::layers::central_layers;
pub use self::rules::RULES;
pub use self::scope::INSTALL_NAMES;
use self::scope::{DEFAULTS_FILE, SKILL_FILE, Scope};
use crate::project::{Dialect, FileInfo, Homes, Move, Need, Reference, Snapshot};
use crate::syntax::{Format, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum V6File {
    /// `SKILL.md`.
    Skill,
    /// Steps, references, tasks and workflow files.
    Instructions,
    /// Templates, examples and data, whose paths describe some other place.
    Material,
    /// A README or the like, which no agent runs.
    Guide,
    /// A skill's `customize.toml`.
    Defaults,
    /// `_bmad/custom/<skill>.toml`.
    Override,
    /// v7's `_bmad/custom/rules.toml`, which overrides many skills.
    Rules,
    /// A layer of the central configuration.
    Config,
    /// `module.yaml`.
    Module,
    /// `*.agent.yaml`.
    AgentSource,
    CompiledAgent,
    /// `*.customize.yaml`.
    AgentOverride,
    Team,
    /// The install's `manifest.yaml`.
    Manifest,
    /// A help CSV, a manifest or a party list.
    Catalog,
}

pub struct V6;

impl Dialect for V6 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<FileInfo> {
        let folder = path.parent()?;
        let scope = Scope::of(snapshot, folder);
        let kind = kinds::of(snapshot, &scope, path, format)?;
        let root = scope.root().unwrap_or(folder);
        Some(FileInfo::new(kind, format, root, scope.project().unwrap_or(root)))
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Scope::of(snapshot, folder).project().map(Utf8Path::to_owned)
    }

    fn add_homes(&self, snapshot: &Snapshot, project: &Utf8Path, homes: &mut Homes) {
        let path = |key| config::config_path(snapshot, project, key);
        homes.output = path("output_folder");
        homes.planning = path("planning_artifacts");
        homes.implementation =
            path("implementation_artifacts").or_else(|| path("sprint_artifacts"));
        homes.knowledge = path("project_knowledge");
        let folders =
            [&homes.output, &homes.planning, &homes.knowledge].into_iter().flatten().cloned();
        let mut contexts = folders
            .chain([project.join("docs"), project.to_owned()])
            .map(|it| it.join("project-context.md"));
        if homes.output.is_some() {
            let context = contexts.find(|it| snapshot.is_file(it));
            homes.always_loaded.extend(context);
        }
    }

    fn companions(&self, snapshot: &Snapshot, moved: &Move) -> Vec<Move> {
        copies::companions(snapshot, moved)
    }

    fn own_path(&self, text: &str, path: Span, need: Need) -> Option<Reference> {
        let (first, _) = text[path].split_once('/')?;
        let kind = references::FilePath { base: references::Base::Project, bound: false };
        INSTALL_NAMES.contains(&first).then(|| Reference::new(path, kind, need))
    }
}
