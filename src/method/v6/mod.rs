//! BMad v6 installs, source trees, modules and lone skills.

mod candidates;
mod catalog;
mod config;
mod copies;
mod customize;
mod explain;
mod facts;
mod file_kind;
mod history;
mod keys;
mod kinds;
mod layers;
mod leftovers;
mod manifest;
mod merge;
mod party;
mod provenance;
mod references;
mod resolved;
mod resolver;
mod rules;
mod scaffold;
mod scope;
mod skill_origin;
mod strict_toml;
mod templates;
mod upgrade;
mod variables;

use camino::{Utf8Path, Utf8PathBuf};

use self::catalog::skills;
use self::config::config_text;
use self::file_kind::{V6File, kind_of, skill_name_fault};
use self::kinds::is_bmad;
use self::layers::Stack;
use self::resolver::Resolver;
use self::scope::{DEFAULTS_FILE, SKILL_FILE, Scope};
use super::seams::skills::Skills;
use crate::project::{Dialect, Extension, Homes, Move, Place, Snapshot};
use crate::syntax::Format;

pub struct V6;

impl Dialect for V6 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place> {
        let folder = path.parent()?;
        let scope = Scope::of(snapshot, folder);
        let kind = kinds::of(snapshot, &scope, path, format)?;
        let root = scope.root().unwrap_or(folder);
        Some(Place::new(kind, format, root, scope.project().unwrap_or(root)))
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

    fn extensions(&self) -> &'static [Extension] {
        static ALL: &[Extension] = &[
            &rules::RULES,
            &templates::SHELF,
            &resolved::CONFIGURATION,
            &Skills(skills),
            &upgrade::INSTALLER,
            &scaffold::SCAFFOLDER,
            &references::OWN_PATHS,
        ];
        ALL
    }
}
