//! BMad v6 installs, source trees, modules and lone skills.

mod candidates;
mod catalog;
mod config;
pub mod copies;
mod explain;
pub mod history;
mod kinds;
pub mod layers;
mod manifest;
pub mod merge;
mod party;
mod path_targets;
pub mod resolved;
mod resolver;
mod scope;
pub mod strict_toml;
mod variables;

use camino::{Utf8Path, Utf8PathBuf};

pub use self::catalog::skills;
pub use self::config::{config_path, config_text};
pub use self::kinds::is_bmad;
pub use self::layers::Stack;
pub use self::resolved::party_memlog;
pub use self::resolver::Resolver;
pub use self::scope::{DEFAULTS_FILE, SKILL_FILE, Scope};
use super::{Candidate, Document, Hint, Layout, Move, Place, Resolution, Resource, Snapshot};
use crate::dialects::paths::stem;
use crate::dialects::v6::{self, is_step_file};
use crate::dialects::{Dialect, Format, Kind, Reference};

const MAX_SKILL_NAME: usize = 64;

pub struct V6;

pub fn kind_of(document: &Document) -> Option<v6::Kind> {
    match document.dialect() {
        Dialect::V6(kind) => Some(kind),
        _ => None,
    }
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

impl Layout for V6 {
    fn place(&self, snapshot: &Snapshot, path: &Utf8Path, format: Format) -> Option<Place> {
        let folder = path.parent()?;
        let scope = Scope::of(snapshot, folder);
        let kind =
            Kind { dialect: Dialect::V6(kinds::of(snapshot, &scope, path, format)?), format };
        let root = scope.root().unwrap_or(folder);
        Some(Place {
            kind,
            root: root.to_owned(),
            project: scope.project().unwrap_or(root).to_owned(),
        })
    }

    fn project(&self, snapshot: &Snapshot, folder: &Utf8Path) -> Option<Utf8PathBuf> {
        Scope::of(snapshot, folder).project().map(Utf8Path::to_owned)
    }

    fn resolve(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Resolution {
        Resolver::new(snapshot, document).resolve(reference)
    }

    fn resolve_all(&self, snapshot: &Snapshot, document: &Document) -> Vec<Resolution> {
        let resolver = Resolver::new(snapshot, document);
        document.facts.references.iter().map(|it| resolver.resolve(it)).collect()
    }

    fn candidates(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Vec<Candidate> {
        Resolver::new(snapshot, document).candidates(reference)
    }

    fn keys(&self, snapshot: &Snapshot, document: &Document, path: &[&str]) -> Vec<Candidate> {
        Resolver::new(snapshot, document).keys(path)
    }

    fn explain(
        &self,
        snapshot: &Snapshot,
        document: &Document,
        reference: &Reference,
    ) -> Option<String> {
        Resolver::new(snapshot, document).explain(reference)
    }

    fn outline(&self, snapshot: &Snapshot, document: &Document) -> Option<String> {
        Resolver::new(snapshot, document).outline()
    }

    fn hints(&self, snapshot: &Snapshot, document: &Document) -> Vec<Hint> {
        Resolver::new(snapshot, document).hints()
    }

    fn resource(&self, snapshot: &Snapshot, document: &Document) -> Option<Resource> {
        let (file, folder) = (document.file_name(), document.folder());
        let scope = Scope::of(snapshot, folder);
        let in_folder = |name| folder.file_name() == Some(name);
        let (kind, name, path) = match kind_of(document)? {
            v6::Kind::Skill => ("skill", folder.file_name()?, folder),
            v6::Kind::AgentSource | v6::Kind::CompiledAgent => {
                ("agent", resolver::agent_name(snapshot, &document.path)?, &*document.path)
            }
            v6::Kind::Team => ("team", stem(file), &*document.path),
            v6::Kind::Instructions => match (stem(file), &scope.skill) {
                _ if is_step_file(file) => ("step", stem(file), &*document.path),
                (name, Some(_)) if in_folder("references") => ("reference", name, &*document.path),
                (name, None) if in_folder("tasks") => ("task", name, &*document.path),
                ("workflow", None) if scope.module.as_deref() != Some(folder) => {
                    ("workflow", folder.file_name()?, folder)
                }
                (name, None) if scope::is_workflow_file(file) => {
                    ("workflow", name, &*document.path)
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Resource { kind, name: name.to_owned(), path: path.to_owned() })
    }

    fn owner(&self, snapshot: &Snapshot, document: &Document) -> Option<Utf8PathBuf> {
        let workflow = || {
            let folder = Scope::of(snapshot, document.folder()).workflow.clone()?;
            snapshot.first_file(&folder, &["workflow.yaml", "workflow.md", "workflow.xml"])
        };
        let skill = layers::skill_of(snapshot, document).map(|skill| skill.join(SKILL_FILE));
        skill.or_else(workflow).filter(|owner| *owner != document.path)
    }

    fn users_within(&self, snapshot: &Snapshot, document: &Document) -> Vec<Utf8PathBuf> {
        let folder = document.folder();
        let scope = Scope::of(snapshot, folder);
        let is_passive = self
            .resource(snapshot, document)
            .is_some_and(|it| matches!(it.kind, "step" | "reference"));
        let home = scope.skill.as_ref().or(scope.workflow.as_ref());
        // A folder that is named whole, or with a slot after it, has all its files in use.
        let home = home.filter(|home| {
            is_passive
                && is_bmad(snapshot, &scope)
                && (*home == folder || !snapshot.is_used_within(home, folder))
        });
        home.into_iter().cloned().collect()
    }

    fn original(&self, snapshot: &Snapshot, path: &Utf8Path, place: &Place) -> Option<Utf8PathBuf> {
        copies::original(snapshot, path, &place.root)
    }

    fn installed_hash(
        &self,
        snapshot: &Snapshot,
        place: &Place,
        path: &Utf8Path,
    ) -> Option<String> {
        manifest::hash(snapshot, &place.project, path)
    }

    fn is_record(&self, document: &Document) -> bool {
        matches!(document.file_name(), ".memlog.md" | "CHANGELOG.md" | "retired.toml")
    }

    fn companions(&self, snapshot: &Snapshot, moved: &Move) -> Vec<Move> {
        copies::companions(snapshot, moved)
    }

    fn refuses_name(&self, snapshot: &Snapshot, document: &Document, name: &str) -> Option<String> {
        let resolver = Resolver::new(snapshot, document);
        let taken = match self.resource(snapshot, document)?.kind {
            "skill" if let Some(fault) = skill_name_fault(name) => return Some(fault.to_owned()),
            "skill" if name == "config" => {
                return Some("its override would be the central `config.toml`".to_owned());
            }
            "skill" => catalog::find_skill(snapshot, document.folder(), name),
            "agent" => {
                resolver.agents().into_iter().find(|(agent, _)| agent == name).map(|it| it.1)
            }
            _ => None,
        };
        let taken = taken.filter(|it| !document.path.starts_with(it))?;
        Some(format!(
            "`{name}` is already {}",
            super::paths::relative(&taken, &document.place.project)
        ))
    }
}
